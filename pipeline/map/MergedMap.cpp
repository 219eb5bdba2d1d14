#include "pipeline/map/MergedMap.h"

#include "core/FieldUnion.h"
#include "core/Limits.h"
#include "core/NoteList.h"
#include "core/Parallel.h"
#include "core/Text.h"
#include "pipeline/poses/PoseVerdict.h"
#include "pipeline/scans/ScanFrame.h"

#include <utility>

namespace rangeloom {

PointRange MergedMap::pointsOf(std::int64_t scan) const
{
    if (starts.empty())
        return {};
    return {starts[scan], (scan + 1 < std::ssize(starts) ? starts[scan + 1] : cloud.size) - starts[scan]};
}

std::pair<std::int64_t, std::int64_t> MergedMap::sourceOf(std::int64_t index) const
{
    const std::int64_t scan = std::upper_bound(starts.begin(), starts.end(), index) - starts.begin() - 1;
    return {scan, (index - starts[scan]) * stride};
}

ScanSource withPosesForMerging(const ScanSource& scans)
{
    if (!scans.poses.empty())
        return scans;
    const auto liesInWorld = [&](std::int64_t index) {
        const PointCloud scan = scans.read(index, Labels::Skip);
        return scan.origin != glm::dvec3(0.0) || (scan.las && !scan.las->coordinateSystem.empty()) ||
               (scans.isInWorldFrame && !looksLikeScanFromOrigin(scan));
    };
    const std::array<std::int64_t, 3> asked{0, scans.size() / 2,
                                            scans.size() - 1}; // a drive may start and end at the origin
    if (std::ranges::none_of(asked, liesInWorld)) {
        const bool mayBeTiles = scans.read(0, Labels::Skip).las != nullptr;
        if (!mayBeTiles)
            scans.requirePoses();
        if (!scans.trustsPoses)
            throw FileError(
                scans.name,
                "no poses were found, and nothing shows that the files share one frame. If they do, "
                "ScanOptions::trustPoses joins them as they are; if not, name their poses with "
                "ScanOptions::poses");
    }
    ScanSource placed = scans.withPoses(std::vector<Pose>(scans.size()));
    placed.trustsPoses = true; // tiles share nothing to check
    return placed;
}

MergedMap buildMap(const ScanSource& sequence, MapFields kept, std::int64_t mostPoints,
                   const Progress& progress)
{
    sequence.requirePoses();
    MergedMap map;
    const PointCloud middle = sequence.read(sequence.size() / 2, Labels::Skip);
    map.stride = middle.size * sequence.size() / mostPoints + 1;
    const bool onlyPointsAreFar = sequence.origin() == glm::dvec3(0.0) && middle.origin != glm::dvec3(0.0);
    const glm::dvec3 origin =
        onlyPointsAreFar ? originNear(sequence.centreOf(sequence.size() / 2, middle)) : sequence.origin();
    std::vector<PointCloud> scans;
    FieldUnion fields;
    NoteList notes;
    std::int64_t total = 0;
    const auto read = [&](std::int64_t i) {
        PointCloud scan = sequence.inWorld(
            i, sequence.read(i, kept == MapFields::All ? Labels::Read : Labels::Skip), origin);
        scan.fields.resize(kept == MapFields::All ? scan.fields.size() : 0);
        return map.stride == 1 ? scan : scan.gathered(indicesWhere(scan.size, [&](std::int64_t k) {
            return k % map.stride == 0;
        }));
    };
    forEachPrepared(sequence.size(), read, [&](std::int64_t i, const PointCloud& scan) {
        progress.step("Building the map", double(i), double(sequence.size()));
        map.starts.push_back(std::exchange(total, total + scan.size));
        if (total > limits::points)
            fail("the map is past the limit of {} points; take a part with Sequence::frames",
                 countText(limits::points));
        if (i % 16 == 0)
            requireHostMemory(16 * total); // for the joined copy
        fields.add(scan.fields);
        notes.add(scan.notes, sequence.pathOf(i));
        scans.push_back(scan);
    });
    map.notes = notes.lines();
    map.cloud = PointCloud::withSize(total);
    map.cloud.origin = origin;
    map.cloud.las = middle.las;
    for (const Field& shape : fields.conform({}).fields)
        map.cloud.fields.push_back(shape.withRows(total));
    parallelEach(sequence.size(), [&](std::int64_t i) {
        const PointCloud scan = fields.conform(std::move(scans[i]));
        for (int axis = 0; axis < 3; ++axis)
            std::copy_n(scan.axes[axis].data(), scan.size, map.cloud.axes[axis].data() + map.starts[i]);
        for (size_t f = 0; f < scan.fields.size(); ++f)
            std::copy_n(scan.fields[f].data(), scan.fields[f].bytes(),
                        map.cloud.fields[f].data() + map.starts[i] * scan.fields[f].rowBytes());
    });
    return map;
}

Cloud mergedCloud(const Sequence& scans, const Progress& progress)
{
    const ScanSource placed = withPosesForMerging(scans.source());
    requireFittingPoses(placed, MergeOptions().marginM, progress);
    MergedMap map = buildMap(placed, MapFields::All, INT64_MAX, progress);
    map.cloud.notes = map.notes;
    return Cloud(map.cloud);
}

} // namespace rangeloom
