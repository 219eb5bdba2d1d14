// What the images of an export depend on, as text for people and as checksums for the export record.
#pragma once

#include "io/metadata/ExportRecord.h"
#include "pipeline/scans/ScanSource.h"
#include "rangeloom/Dataset.h"

namespace rangeloom {

// The scans, and the options as they were given.
ExportSettings exportSettingsOf(const ScanSource& scans, const DatasetOptions& options);

class DatasetInputs {
public:
    // Looks at the files now, so that a change during the export shows in the next one.
    DatasetInputs(const ScanSource& scans, const DatasetOptions& options);

    const ExportSettings& settings() const { return m_settings; }

    std::string place() const; // where the scans are, as the settings name it

    // The parts of ImageOrigin: those that all the images share, `scan` and `inputs`.
    ImageOrigin commonOrigin(const SensorModel& model) const;
    std::uint64_t optionsChecksum() const { return m_optionsChecksum; }
    std::uint64_t fingerprint(std::int64_t index) const;
    std::uint64_t stamp(std::int64_t index) const { return m_stamps[index]; }

    // The fingerprint of every scan of the same data set, by name: also those that frames or a list of files
    // left out.
    std::map<std::string, std::uint64_t> scansOfDataSet() const;

private:
    const ScanSource& m_scans;
    ExportSettings m_settings;
    std::uint64_t m_optionsChecksum, m_posesChecksum;
    std::vector<std::uint64_t> m_stamps;
};

} // namespace rangeloom
