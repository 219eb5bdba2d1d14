#include "pipeline/dataset/DatasetMap.h"

#include "io/images/ImageFile.h"
#include "pipeline/dataset/ScanImager.h"

namespace rangeloom {

const MergedMap& DatasetMap::points()
{
    if (m_map)
        return *m_map;
    if (!needsMap(m_options.view))
        return m_map.emplace();
    const bool showsFields = m_options.view == SequenceView::Map && m_parts.points;
    const ReadOptions reading = m_scans.hasOnlyPoses ? m_scans.reading : ReadOptions();
    MergedMap map = m_options.map.empty() ? buildMap(m_scans, showsFields ? MapFields::All : MapFields::None,
                                                     INT64_MAX, m_progress)
                                          : MergedMap{readCloud(m_options.map, reading, m_progress).data()};
    if (showsFields)
        requireExportedChannel(map.cloud.fields, m_options.output);
    else
        map.cloud.fields.clear();
    return m_map.emplace(std::move(map));
}

FittedSensor DatasetMap::fitSensor()
{
    const PointCloud& map = points().cloud;
    // To the whole file's poses, so that its parts get the same model.
    return withFile(m_options.map,
                    [&] { return fitSensorToMap(map, m_scans.whole().poses, m_options.image, m_progress); });
}

FittedSensor fitSensorToMap(const PointCloud& map, const std::vector<Pose>& poses,
                            const ImageOptions& options, const Progress& progress)
{
    constexpr std::int64_t mostPoses = 5; // each takes a pass over the map
    const std::unique_ptr<Backend> backend = makeCpuBackend();
    CloudProjector projector(*backend);
    projector.load(map);
    const std::int64_t sampled = std::min(mostPoses, std::ssize(poses));
    std::vector<CloudMeasurement> sample;
    for (std::int64_t i = 0; i < sampled; ++i) {
        progress.step("Fitting the view", double(i), double(sampled));
        ImageOptions posed = options;
        posed.pose = poses[middleOfPart(i, sampled, std::ssize(poses))];
        sample.push_back(projector.planner().measure(posed));
    }
    return fitSensor(sample, sampled == std::ssize(poses) ? Coverage::AllScans : Coverage::SomeScans,
                     options);
}

} // namespace rangeloom
