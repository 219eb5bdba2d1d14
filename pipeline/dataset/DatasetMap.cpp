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
    constexpr std::int64_t mostPoses = 5; // each takes a pass over the map
    const std::unique_ptr<Backend> backend = makeCpuBackend();
    CloudProjector projector(*backend);
    projector.load(points().cloud);
    const ScanSource& whole = m_scans.whole(); // so that parts of one pose file get the same model
    const std::int64_t poses = std::min(mostPoses, whole.size());
    std::vector<CloudMeasurement> sample;
    for (std::int64_t i = 0; i < poses; ++i) {
        m_progress.step("Fitting the view", double(i), double(poses));
        ImageOptions options = m_options.image;
        options.pose = whole.poses[middleOfPart(i, poses, whole.size())];
        sample.push_back(projector.planner().measure(options));
    }
    return withFile(m_options.map, [&] {
        return rangeloom::fitSensor(sample, poses == whole.size() ? Coverage::AllScans : Coverage::SomeScans,
                                    m_options.image);
    });
}

} // namespace rangeloom
