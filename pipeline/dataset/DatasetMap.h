// The map behind a data set's images: a file's, or that of its scans. It is made when it is first needed, so
// that an export that is refused does not wait for it.
#pragma once

#include "core/HostImage.h"
#include "pipeline/map/MergedMap.h"
#include "rangeloom/Dataset.h"
#include "sensor/FitSensor.h"

namespace rangeloom {

// What the options leave open is fitted to the map, as a few of the poses see it. There is at least one.
FittedSensor fitSensorToMap(const PointCloud& map, const std::vector<Pose>& poses,
                            const ImageOptions& options, const Progress& progress);

class DatasetMap {
public:
    DatasetMap(const ScanSource& scans, const DatasetOptions& options, const ImageParts& parts,
               const Progress& progress)
        : m_scans(scans), m_options(options), m_parts(parts), m_progress(progress)
    {
    }

    // Empty for the views that need no map.
    const MergedMap& points();

    // For poses without scans.
    FittedSensor fitSensor();

private:
    const ScanSource& m_scans;
    const DatasetOptions& m_options;
    ImageParts m_parts;
    Progress m_progress;
    std::optional<MergedMap> m_map;
};

} // namespace rangeloom
