// The folder of a data set: its images, their sensor model in sensor.json, and the record of what each was
// made from. It sees to it that the folder never ends up with images that do not belong together.
#pragma once

#include "core/HostImage.h"
#include "io/files/FolderLock.h"
#include "io/files/OutputFile.h"
#include "io/metadata/Metadata.h"
#include "pipeline/dataset/DatasetInputs.h"
#include "pipeline/dataset/RecordKeeper.h"
#include "sensor/FitSensor.h"

#include <mutex>

namespace rangeloom {

class DatasetFolder {
public:
    // Locks the folder and settles the model, for which it calls `fit`. Throws if the export does not belong
    // there. Nothing is changed before the first image is stored. Then the images that would be replaced are
    // removed if they have other settings, so that a run that stops cannot leave a mix; a shard is refused
    // instead. `options.format` is a format's name().
    DatasetFolder(const Path& folder, const ScanSource& scans, const DatasetOptions& options,
                  const std::function<FittedSensor()>& fit);

    const FittedSensor& sensor() const { return m_sensor; }
    const Path& pathOf(std::int64_t index) const { return m_images[index]; }

    // Any thread may call these three, each for another image.

    // Whether the image is there, and was made from these very inputs with these settings.
    bool isUpToDate(std::int64_t index);

    // When resuming, a file that already holds these bytes is left alone. Returns notes on what was written,
    // or nothing if it was left alone.
    std::optional<std::vector<std::string>> store(std::int64_t index, const HostImage& image);

    // For a scan that could not be used: what becomes of an earlier image of it, to go after the error's
    // message.
    std::string giveUp(std::int64_t index);

    // Tidies the record, and saves the extra copy of the sensor model. Returns notes for the user.
    std::vector<std::string> finish();

private:
    void readEarlierExport();
    std::map<std::string, ImageOrigin> leftovers() const;
    bool hasEarlierOptions() const;
    bool hasEarlierScans() const;
    void checkResumable() const;
    void settleSensor(const std::function<FittedSensor()>& fit);
    bool hasOurSettings(const ImageOrigin& origin) const;
    bool isOutdated(const Path& image) const;
    bool isOfOurScans(const std::string& image, const ImageOrigin& origin) const;
    bool scansAreUnchanged() const;
    void checkEarlierExport();
    void checkSensorFile();
    void checkLeftovers() const;
    void start();
    ImageOrigin recordedOrigin(std::int64_t index);

    Path m_folder, m_sensorPath;
    const DatasetOptions& m_options;
    FolderLock m_lock;
    DatasetInputs m_inputs;
    std::vector<Path> m_images;                                  // of the whole job
    std::vector<std::uint64_t> m_earlierScans;                   // the fingerprint that each had, or 0
    mutable std::map<std::string, std::uint64_t> m_fingerprints; // of the scans now, by their images' stems
    std::optional<SensorFile> m_earlierSensor;
    FittedSensor m_sensor;
    ImageOrigin m_common;
    bool m_repeatsLastExport = false; // whose settings the images of unknown origin have
    bool m_sensorIsInput = false, m_writesSensorFile = true;
    bool m_hasUnknownImages = false; // looked for only when resuming

    std::mutex m_mutex;            // guards these four
    std::int64_t m_otherScans = 0; // how many images that were replaced had been made from other scans
    ExportRecord m_record;
    RecordKeeper m_keeper;
    bool m_hasStarted = false;
};

} // namespace rangeloom
