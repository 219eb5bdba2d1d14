// What the images of an export depend on, as text for people and as checksums for the export record.
#pragma once

#include "io/metadata/ExportRecord.h"
#include "pipeline/scans/ScanSource.h"
#include "rangeloom/Dataset.h"

namespace rangeloom {

class DatasetInputs {
public:
    // Looks at the files now, so that a change during the export shows in the next one.
    DatasetInputs(const ScanSource& scans, const DatasetOptions& options);

    const ExportSettings& settings() const { return m_settings; }

    ImageOrigin originOf(std::int64_t index, std::uint64_t modelChecksum) const;

    // The stamp of every scan of the same data set, by name: also those that frames or a list of files left
    // out.
    std::map<std::string, std::uint64_t> scansOfDataSet() const;

private:
    const ScanSource& m_scans;
    ExportSettings m_settings;
    std::uint64_t m_settingsChecksum;
    std::vector<std::uint64_t> m_scanStamps, m_otherStamps;
};

std::uint64_t checksumOf(const SensorModel& model);

} // namespace rangeloom
