#include "pipeline/live/MapPoints.h"

#include "core/Clipping.h"
#include "core/NoteList.h"
#include "io/clouds/CloudFile.h"
#include "pipeline/live/ClassColours.h"
#include "pipeline/live/Corrections.h"
#include "pipeline/map/Partition.h"

#include <glm/glm.hpp>

#include <unordered_map>

namespace rangeloom {
namespace {

// The points of a scan that a thinned map holds, which stand for the others.
class ScanSamples {
public:
    // `chosen` has a bit for every `stride`-th point.
    ScanSamples(const PointCloud& scan, const SharedArray<std::uint8_t>& kinds, std::int64_t stride,
                const PointBits& chosen)
        : m_scan(scan), m_kinds(kinds), m_stride(stride), m_chosen(chosen)
    {
        for (std::int64_t i = 0; i < scan.size; i += stride) {
            if (scan.isValid(i))
                m_inVoxel[keyOf(i, {})].push_back(i);
        }
    }

    // Whether the nearest sample of the point's kind is chosen; with none near, the one before it in the
    // scan.
    bool choose(std::int64_t point)
    {
        if (point % m_stride == 0 || !m_scan.isValid(point))
            return isChosen(point);
        const Neighbours& near = neighboursOf(point);
        if (near.samples.empty())
            return isChosen(point);
        if (near.agree)
            return isChosen(near.samples[0]);
        return isChosen(std::ranges::min(near.samples, {}, [&](std::int64_t sample) {
            return glm::distance(m_scan.point(sample), m_scan.point(point));
        }));
    }

private:
    static constexpr double voxelM = 0.4;

    struct Neighbours {
        std::vector<std::int64_t> samples;
        bool agree = true;
    };

    bool isChosen(std::int64_t point) const { return m_chosen.has(point / m_stride); }

    std::uint64_t keyOf(std::int64_t point, const glm::dvec3& voxelsAway) const
    {
        return hashBits(voxelKeyOf(m_scan.point(point) + voxelsAway * voxelM, voxelM),
                        m_kinds.empty() ? 0 : m_kinds[point]);
    }

    // The samples in the point's voxel and the 26 around it.
    const Neighbours& neighboursOf(std::int64_t point)
    {
        const auto [entry, isNew] = m_around.try_emplace(keyOf(point, {}));
        Neighbours& near = entry->second;
        for (int i = 0; i < 27 && isNew; ++i) {
            const glm::ivec3 away(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
            const auto voxel = m_inVoxel.find(keyOf(point, away));
            if (voxel == m_inVoxel.end())
                continue;
            for (const std::int64_t sample : voxel->second) {
                near.samples.push_back(sample);
                near.agree &= isChosen(sample) == isChosen(near.samples[0]);
            }
        }
        return near;
    }

    const PointCloud& m_scan;
    const SharedArray<std::uint8_t>& m_kinds;
    std::int64_t m_stride;
    const PointBits& m_chosen;
    std::unordered_map<std::uint64_t, std::vector<std::int64_t>> m_inVoxel;
    std::unordered_map<std::uint64_t, Neighbours> m_around;
};

struct PointChoice {
    PointBits marked;
    bool takesMarked; // or else all the others
    std::optional<ClipBox> clip;
    const LiveRequest& request; // whose hidden classes are never among the others

    PointBits of(const PointCloud& cloud, const PointBits& own, const Pose& toWorld) const
    {
        const PointCloud within = clip ? clipped(cloud, *clip, toWorld) : cloud;
        const auto& classes = request.document->classes;
        const PointBits ofClasses =
            classes && !takesMarked
                ? pointsOfClasses(*classes, cloud.fields, request.viewChannel, request.edits.hiddenClasses)
                : PointBits();
        return PointBits::where(cloud.size, [&](std::int64_t i) {
            return within.isValid(i) && own.has(i) == takesMarked && !ofClasses.has(i);
        });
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

PointBits pointsOfScan(const Document& document, const PointBits& ofMap, std::int64_t scan,
                       const SharedArray<std::uint8_t>& kinds)
{
    const PointRange points = document.map.pointsOf(scan);
    PointBits sampled = ofMap.slice(points.first, points.count);
    if (document.map.stride == 1 || sampled.empty())
        return sampled;
    const PointCloud cloud = document.sequence->read(scan, Labels::Skip);
    if (!kinds.empty() && kinds.size() != cloud.size)
        fail("the scan {} has changed since it was opened", document.sequence->scanNames[scan]);
    ScanSamples samples(cloud, kinds, document.map.stride, sampled);
    // Not PointBits::where, whose threads would share the cache of neighbours.
    const SharedArray<std::uint32_t> words(PointBits::wordsFor(cloud.size), 0);
    for (std::int64_t i = 0; i < cloud.size; ++i)
        words[i / 32] |= std::uint32_t(samples.choose(i)) << i % 32;
    return PointBits(words);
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
    const PointBits hiddenAsRemoved = request.cleaned && request.hideRemoved
                                          ? removedPoints(*request.cleaned, edits.corrections)
                                          : PointBits();
    const PointChoice choice{
        isSelection ? edits.selected.of(request.part()) : edits.hidden.of(request.part()) | hiddenAsRemoved,
        isSelection, chosen == ChosenPoints::InClipBox ? edits.clip : std::nullopt, request};
    if (document.mapIsOfScans())
        return saveOfScans(request, choice, path, progress);
    const PointCloud cloud = cloudOfPart(request, progress);
    const PointBits taken = choice.of(cloud, choice.marked, {});
    requireSome(taken.count());
    return {taken.count(), Cloud(cloud.gathered(taken.indices())).write(path)};
}

} // namespace rangeloom
