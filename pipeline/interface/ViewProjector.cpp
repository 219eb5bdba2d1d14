#include "pipeline/interface/ViewProjector.h"

#include "core/Parallel.h"

namespace rangeloom {

std::vector<std::int16_t> rowsOfRings(const SensorModel& sensor)
{
    std::vector<std::int16_t> rows;
    for (int row = 0; row < std::ssize(sensor.beams); ++row) {
        if (const int ring = sensor.beams[row].ring.value_or(-1); ring >= 0 && ring < limits::ringNumbers) {
            rows.resize(std::max(int(rows.size()), ring + 1), -1);
            rows[ring] = std::int16_t(row);
        }
    }
    return rows;
}

ExactFrame exactFrameOf(const Pose& pose, const glm::dvec3& origin)
{
    const auto& [forward, left, up] = pose.axes;
    return {{origin.x, origin.y, origin.z},
            {pose.position.x, pose.position.y, pose.position.z},
            {{forward.x, forward.y, forward.z}, {left.x, left.y, left.z}, {up.x, up.y, up.z}}};
}

bool needsExactFrames(const ImagesView& out, std::span<const Pose> poses)
{
    return (out.xyz || out.x || out.y || out.z) &&
           std::ranges::any_of(poses, [](const Pose& pose) { return pose != Pose(); });
}

// How many of the scans go into one launch: those of one kind whose keys fit in the cache.
size_t ViewProjector::groupSize(std::span<const PointsView> scans) const
{
    constexpr std::int64_t gpuKeys = 1 << 21, mostImages = 1024; // 16 MiB
    const std::int64_t fitting =
        std::clamp<std::int64_t>(gpuKeys / sensor.pixels(), 1, backend.isCuda() ? mostImages : threadCount());
    size_t size = 1;
    const auto kindOf = [](const PointsView& scan) {
        return std::pair(scan.precision, scan.ring != nullptr);
    };
    while (size < std::min(scans.size(), size_t(fitting)) && kindOf(scans[size]) == kindOf(scans[0]))
        ++size;
    return size;
}

void ViewProjector::projectChecked(std::span<const PointsView> scans, std::span<const Pose> poses,
                                   const ImagesView& out)
{
    const bool isExact = needsExactFrames(out, poses);
    std::int64_t pointsBefore = 0;
    for (size_t first = 0; first < scans.size(); first += sources.size()) {
        sources.resize(groupSize(scans.subspan(first)));
        std::int64_t points = 0, mostPoints = 0;
        for (size_t k = 0; k < sources.size(); ++k) {
            sources[k] = sourceOf(scans[first + k], poses.empty() ? Pose() : poses[first + k], k);
            sources[k].pointsBefore = std::exchange(points, points + sources[k].points.count);
            mostPoints = std::max(mostPoints, sources[k].points.count);
        }
        exactFrames.resize(isExact ? sources.size() : 0);
        for (size_t k = 0; k < exactFrames.size(); ++k) {
            const Vec3& origin = sources[k].points.origin;
            exactFrames[k] = exactFrameOf(poses[first + k], {origin.x, origin.y, origin.z});
        }
        depth.clear(projection, int(sources.size()), mostPoints);
        outputs.fill(out, std::int64_t(first), std::ssize(sources), pointsBefore, points,
                     [&](ImagesView part) {
                         depth.accumulate(sources, std::exchange(part.pixels, nullptr));
                         depth.resolve(part, exactFrames);
                     });
        pointsBefore += points;
    }
}

} // namespace rangeloom
