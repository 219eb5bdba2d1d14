#include "rangeloom/Sequence.h"

#include "pipeline/poses/WritePoses.h"

#include <random>

namespace rangeloom {
namespace {

ScanSource sourceInMemory(const std::vector<Cloud>& scans, const std::vector<Pose>& poses)
{
    if (scans.empty())
        fail<UsageError>("a sequence needs at least one scan");
    validatePoses(poses, std::ssize(scans));
    // Nothing shows whether scans in memory are those of another sequence, so none is taken to be.
    ScanSource source{.name = "scans in memory", .poses = poses, .identity = std::random_device()()};
    for (std::int64_t i = 0; i < std::ssize(scans); ++i)
        source.scanNames.push_back(numberedName(i));
    source.readPoints = [scans](std::int64_t index, const Progress&) { return scans[index].data(); };
    source.trajectory = std::make_shared<Trajectory>(poses);
    return source;
}

} // namespace

Sequence::Sequence(const std::vector<Cloud>& scans, const std::vector<Pose>& poses)
    : Sequence(sourceInMemory(scans, poses))
{
}

Sequence::Sequence(const ScanSource& source) : m_source(std::make_shared<ScanSource>(source)) {}

std::int64_t Sequence::size() const
{
    return m_source->size();
}

Scan Sequence::operator[](std::int64_t index) const
{
    const ScanSource& scans = *m_source;
    scans.checkIndex(index);
    return {scans.scanNames[index], Cloud(scans.read(index)),
            scans.poses.empty() ? std::nullopt : std::optional(scans.poses[index]), scans.timeOf(index)};
}

const std::vector<Pose>& Sequence::poses() const
{
    return m_source->poses;
}

const std::vector<std::string>& Sequence::notes() const
{
    return m_source->notes;
}

const Trajectory& Sequence::trajectory() const
{
    return *m_source->trajectory;
}

const std::vector<std::string>& Sequence::leftOut() const
{
    return m_source->leftOut;
}

Sequence Sequence::withPoses(const std::vector<Pose>& poses) const
{
    return Sequence(m_source->withPoses(poses));
}

Sequence Sequence::trusted() const
{
    ScanSource source = *m_source;
    source.trustsPoses = true;
    return Sequence(source);
}

Sequence Sequence::withoutCarrier(const CarrierBox& carrier) const
{
    return Sequence(m_source->withoutCarrier(carrier));
}

std::vector<std::string> Sequence::writePoses(const Path& path) const
{
    return rangeloom::writePoses(*m_source, path);
}

Sequence Sequence::frames(std::int64_t first, std::int64_t end) const
{
    return Sequence(m_source->frames(first, end));
}

} // namespace rangeloom
