#include "pipeline/live/MapPoints.h"

#include "core/Clipping.h"
#include "core/NoteList.h"
#include "io/clouds/CloudFile.h"
#include "pipeline/map/Partition.h"

#include <unordered_map>

namespace rangeloom {
namespace {

// `sampled` has a bit for every `stride`-th point.
PointBits spreadOverScan(const PointBits& sampled, std::int64_t stride, const PointCloud& scan)
{
    constexpr std::array voxelsM{0.05, 0.2, 0.8};
    std::array<std::unordered_map<std::uint64_t, bool>, voxelsM.size()> inVoxel;
    for (std::int64_t i = 0; i < scan.size; i += stride) {
        for (size_t level = 0; level < voxelsM.size() && scan.isValid(i); ++level)
            inVoxel[level].try_emplace(voxelKeyOf(scan.point(i), voxelsM[level]), sampled.has(i / stride));
    }
    return PointBits::where(scan.size, [&](std::int64_t i) {
        for (size_t level = 0; level < voxelsM.size() && i % stride != 0 && scan.isValid(i); ++level) {
            if (const auto found = inVoxel[level].find(voxelKeyOf(scan.point(i), voxelsM[level]));
                found != inVoxel[level].end())
                return found->second;
        }
        return sampled.has(i / stride);
    });
}

struct PointChoice {
    PointBits marked;
    bool takesMarked; // or else all the others
    std::optional<ClipBox> clip;

    PointBits of(const PointCloud& cloud, const PointBits& own, const Pose& toWorld) const
    {
        const PointCloud within = clip ? clipped(cloud, *clip, toWorld) : cloud;
        return PointBits::where(
            cloud.size, [&](std::int64_t i) { return within.isValid(i) && own.has(i) == takesMarked; });
    }
};

void requireSome(std::int64_t points)
{
    if (points == 0)
        fail("there is no such point, so nothing was written");
}

SavedPoints saveOfScans(const LiveRequest& request, const PointChoice& choice, const Path& path,
                        const Progress& progress)
{
    ScanSource scans = request.editedSequence();
    scans.predictions = request.document->sequence->predictions; // a field like the others
    Partition partition;
    forEachPrepared(
        scans.size(),
        [&](std::int64_t i) {
            return std::pair(scans.read(i), pointsOfScan(*request.document, choice.marked, i));
        },
        [&](std::int64_t i, const std::pair<PointCloud, PointBits>& read) {
            progress.step("Reading scans", double(i), double(scans.size()));
            const auto& [scan, marked] = read;
            const SharedArray<std::uint8_t> parts(scan.size, Partition::nowhere);
            for (const std::int32_t point : choice.of(scan, marked, scans.toWorld(i, scan)).indices())
                parts[point] = 0;
            partition.add(scans, i, scan, parts);
        });
    SavedPoints saved{partition.count(0), CloudWriter::losses(path, partition.fields.conform({}).fields)};
    requireSome(saved.count);
    append(saved.notes, partition.notes(path));
    writePartition(scans, 0, partition, {path}, progress);
    return saved;
}

PointCloud cloudOfPart(const LiveRequest& request, const Progress& progress)
{
    const Document& document = *request.document;
    if (!document.scene)
        return document.playsScansAlone() ? document.sequence->read(request.scan) : document.map.cloud;
    const ChosenBackend chosen = chooseBackend(request.backend, coreSecondsFor(*document.scene));
    LoadedCloud generated(*chosen.backend);
    generated.load(*document.scene, progress);
    return generated.download(everyNth(1, generated.size()));
}

} // namespace

std::uint64_t voxelKeyOf(const glm::dvec3& point, double sizeM)
{
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis)
        key = hashBits(key, std::uint64_t(std::llround(point[axis] / sizeM)));
    return key;
}

PointBits pointsOfScan(const Document& document, const PointBits& ofMap, std::int64_t scan)
{
    const PointRange points = document.map.pointsOf(scan);
    const PointBits sampled = ofMap.slice(points.first, points.count);
    return document.map.stride == 1 || sampled.empty()
               ? sampled
               : spreadOverScan(sampled, document.map.stride, document.sequence->read(scan, Labels::Skip));
}

SavedPoints savePoints(const LiveRequest& request, ChosenPoints chosen, const Path& path,
                       const Progress& progress)
{
    const Document& document = *request.document;
    CloudWriter::check(path);
    InputGuard(document.inputs).check(path);
    if (document.sequence)
        document.sequence->checkCloudOutput(path);
    OutputFile::checkWritable(path);
    const Edits& edits = request.edits;
    const bool isSelection = chosen == ChosenPoints::Selected;
    const PointChoice choice{(isSelection ? edits.selected : edits.hidden).of(request.part()), isSelection,
                             chosen == ChosenPoints::InClipBox ? edits.clip : std::nullopt};
    if (document.mapIsOfScans())
        return saveOfScans(request, choice, path, progress);
    const PointCloud cloud = cloudOfPart(request, progress);
    const PointBits taken = choice.of(cloud, choice.marked, {});
    requireSome(taken.count());
    return {taken.count(), Cloud(cloud.gathered(taken.indices())).write(path)};
}

} // namespace rangeloom
