#include "jobs/sequence/Sequence.h"

#include "io/OutputFile.h"

namespace rl {

void Sequence::requirePoses() const
{
    if (poses.empty())
        throw FileError(name,
                        "no poses were found: put a poses.txt beside the scans, or name one with --poses");
}

Pose Sequence::toWorld(std::int64_t index, const PointCloud& stored) const
{
    const Pose sensor = stored.viewpoint.value_or(Pose());
    return sensor == poses[index] ? Pose() : poses[index] * sensor.inverse();
}

void Sequence::checkOutput(const Path& cloud) const
{
    InputGuard(inputs).check(cloud);
    if (!scanFolder.empty() && isSamePlace(std::filesystem::absolute(cloud).parent_path(), scanFolder))
        throw FileError(cloud, "among the scans it would be taken for one; choose another folder");
}

PointCloud Sequence::inWorld(std::int64_t index, const std::optional<glm::dvec3>& about) const
{
    const PointCloud stored = read(index);
    PointCloud world = stored.transformed(toWorld(index, stored), about.value_or(origin()));
    world.viewpoint.reset();
    return world;
}

Frames framesWithin(const Frames& frames, std::int64_t scans)
{
    if (frames.first >= std::min(frames.second, scans))
        fail<UsageError>("--frames takes none of the {} scans", scans);
    return {frames.first, std::min(frames.second, scans)};
}

void Sequence::keep(const Frames& frames)
{
    const auto [first, end] = framesWithin(frames, size());
    scanNames = {scanNames.begin() + first, scanNames.begin() + end};
    if (!poses.empty())
        poses = {poses.begin() + first, poses.begin() + end};
    read = [first = first, all = std::move(read)](std::int64_t index) { return all(first + index); };
}

PointCloud inSensorFrame(const PointCloud& stored)
{
    PointCloud scan = stored.transformed(stored.viewpoint.value_or(Pose()).inverse(), glm::dvec3(0.0));
    scan.viewpoint.reset();
    return scan;
}

} // namespace rl
