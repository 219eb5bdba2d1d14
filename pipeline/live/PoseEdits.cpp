#include "pipeline/live/PoseEdits.h"

#include "core/Parallel.h"

namespace rangeloom {

Pose editedPose(const ScanSource& scans, const PoseEdits& edits, std::int64_t scan)
{
    for (const PoseEdit* edit = edits.get(); edit; edit = edit->before.get()) {
        if (edit->scan == scan)
            return edit->pose;
    }
    return scans.poses.at(scan);
}

std::vector<Pose> editedPoses(const ScanSource& scans, const PoseEdits& edits)
{
    std::vector<Pose> poses = scans.poses;
    std::vector<bool> isEdited(poses.size());
    for (const PoseEdit* edit = edits.get(); edit; edit = edit->before.get()) {
        if (!isEdited[edit->scan])
            poses[edit->scan] = edit->pose;
        isEdited[edit->scan] = true;
    }
    return poses;
}

PointCloud movedMap(const MergedMap& map, const std::vector<Pose>& from, const std::vector<Pose>& to)
{
    PointCloud moved = map.cloud;
    if (from == to)
        return moved;
    moved.axes = PointCloud::withSize(moved.size).axes;
    for (int axis = 0; axis < 3; ++axis)
        parallelCopy(moved.axes[axis].data(), map.cloud.axes[axis].data(), sizeof(float) * moved.size);
    parallelEach(std::ssize(from), [&](std::int64_t scan) {
        if (from[scan] == to[scan])
            return;
        const Pose motion = to[scan] * from[scan].inverse();
        const PointRange points = map.pointsOf(scan);
        for (std::int64_t i = points.first; i < points.first + points.count; ++i)
            moved.setPoint(i, motion * map.cloud.point(i));
    });
    return moved;
}

} // namespace rangeloom
