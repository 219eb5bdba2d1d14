// Makes a data set's image for one scan at a time: of the scan, of the map, or of a comparison.
#pragma once

#include "core/NoteList.h"
#include "pipeline/dataset/DatasetOptions.h"
#include "pipeline/image/CloudProjector.h"
#include "pipeline/map/MergedMap.h"

namespace rangeloom {

// What all the images of an export share.
struct ImagingJob {
    const ScanSource& scans;
    const DatasetOptions& options;
    const FittedSensor& sensor;
    const MergedMap& map; // for the views that need one
    ImageParts parts;
    NoteList& notes;
    Progress progress;

    // Layers read every point, whatever its order.
    bool mayIndexMap() const { return map.cloud.size > 0 && scans.size() > 1 && sensor.model.layers == 1; }
};

class ScanImager {
public:
    ScanImager(Backend& backend, const ImagingJob& job);

    // Throws FileError for a scan that cannot be used.
    HostImage imageOf(std::int64_t index);

    // Of the map, in the views that need one.
    double indexMs() const { return m_indexMs; }
    const std::vector<double>& projectMs() const { return m_projectMs; }

private:
    void loadMap();
    void projectMap(std::int64_t index, const Pose& pose);
    void viewScan(std::int64_t index);
    void viewEarlierScan(std::int64_t index, std::int64_t gap, const Pose& pose);
    HostImage compare(std::int64_t index, const Pose& pose);

    const ImagingJob& m_job;
    CloudProjector m_scan;
    CloudProjector m_other; // the map, or the earlier scan
    DeviceArray<float> m_compared;
    double m_indexMs = 0;
    std::vector<double> m_projectMs;
};

// What the images need of the scans or the map, besides any comparison. The options have been checked().
ImageParts partsOfScans(const DatasetOptions& options);

} // namespace rangeloom
