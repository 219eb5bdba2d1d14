#include "pipeline/map/Partition.h"

#include "core/Parallel.h"
#include "io/clouds/CloudFile.h"

#include <list>

namespace rangeloom {

std::int64_t Partition::count(std::uint8_t part) const
{
    std::int64_t total = 0;
    for (const SharedArray<std::uint8_t>& scan : parts)
        total += std::count(scan.begin(), scan.end(), part);
    return total;
}

void writePartition(const ScanSource& sequence, const Partition& partition, const std::vector<Path>& paths,
                    const Progress& progress)
{
    // PCL's usual point types need float32, which holds a coordinate to half a millimetre up to here.
    constexpr double floatReachM = 8000;
    const bool wide = std::any_of(sequence.poses.begin(), sequence.poses.end(),
                                  [](const Pose& pose) { return distanceBetween(pose, {}) > floatReachM; });
    const Scalar coordinates = wide ? Scalar::of<double>() : Scalar::of<float>();
    const PointCloud shape = partition.fields.conform(PointCloud::withSize(0));
    std::list<CloudWriter> writers;
    for (size_t part = 0; part < paths.size(); ++part)
        writers.emplace_back(paths[part], shape.toTable(coordinates), partition.count(std::uint8_t(part)));
    const auto split = [&](std::int64_t i) {
        const PointCloud scan = partition.fields.conform(sequence.inWorld(
            i, sequence.read(i), wide ? glm::round(positionOf(sequence.poses[i])) : glm::dvec3(0.0)));
        const SharedArray<std::uint8_t>& parts = partition.parts[i];
        if (scan.size != parts.size())
            fail("the scan {} changed while the map was being made", sequence.scanNames[i]);
        std::vector<Table> pieces;
        for (size_t part = 0; part < paths.size(); ++part)
            pieces.push_back(
                scan.gathered(indicesWhere(scan.size, [&](std::int64_t k) { return parts[k] == part; }))
                    .toTable(coordinates));
        return pieces;
    };
    forEachPrepared(sequence.size(), split, [&](std::int64_t i, const std::vector<Table>& pieces) {
        progress.step("Writing the map", double(i), double(sequence.size()));
        auto piece = pieces.begin();
        for (CloudWriter& writer : writers)
            writer.append(*piece++);
    });
    for (CloudWriter& writer : writers)
        writer.commit();
}

} // namespace rangeloom
