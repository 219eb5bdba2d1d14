// A folder of exported images that share one sensor model, which is kept there as sensor.json.
#pragma once

#include "io/ImageExport.h"
#include "jobs/SharedModel.h"

#include <mutex>
#include <set>

namespace rl {

struct DatasetOptions {
    Path folder;
    ImageOptions image = {};
    ExportOptions output = {};
    bool skipExisting = false;
    std::vector<Path> inputs = {}; // that no output may replace
};

struct DatasetSummary {
    SharedModel shared;
    std::int64_t written = 0, skipped = 0;
    Counts counts = {};
    std::vector<std::string> failures = {}; // each names its file
    std::optional<RoundTripError> roundTrip = {};
};

class Dataset {
public:
    // `names` are the images' names without their ending. `content` says what else they depend on.
    // `fit` is called unless a run is resumed. Throws, having written nothing, if the folder is unfit.
    Dataset(const DatasetOptions& options, const std::vector<std::string>& names, const std::string& content,
            const std::function<SharedModel()>& fit);

    const SensorModel& model() const { return m_summary.shared.model; }

    // Writes what `make` gives, unless it is there already. Faults of the input are recorded, and faults
    // of the output thrown: a full disk would fail every image after. Any thread may call this.
    void add(std::int64_t index, const std::function<RangeImage()>& make, const Progress& progress);

    DatasetSummary summary() const;

private:
    bool isDone(const Path& output) const;

    DatasetOptions m_options;
    std::vector<Path> m_outputs;
    std::filesystem::file_time_type m_since;
    std::mutex m_mutex;
    DatasetSummary m_summary;
    std::set<std::string> m_noted;
    std::int64_t m_measured = 0;
};

// "04/velodyne", for a file there: enough to tell data sets apart, and the same after they are moved.
std::string placeName(const Path& file);

// The files' stems; or their whole names, numbered if need be, where stems would clash.
std::vector<std::string> distinctNames(const std::vector<Path>& files);

} // namespace rl
