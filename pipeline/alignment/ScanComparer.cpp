#include "pipeline/alignment/ScanComparer.h"

#include "core/Parallel.h"
#include "core/Stopwatch.h"

#include <set>

namespace rangeloom {
namespace {

constexpr size_t batchPairs = 128;

// With room for a whole drive, none of its scans is read twice.
size_t affordableSurfaces(const Backend& backend)
{
    constexpr std::int64_t surfaceBytes = 1 << 20, mostBytes = std::int64_t(6)
                                                               << 30; // most surfaces take half that
    return std::max<size_t>(2 * batchPairs + 1,
                            std::min(backend.memory().freeBytes / 4, mostBytes) / surfaceBytes);
}

} // namespace

ScanPair pairUnder(const std::vector<Pose>& poses, std::int64_t first, std::int64_t second)
{
    // The steps just before and after the pair go the same way, at least this share as fast.
    constexpr double steadyShare = 0.3;
    const auto [low, high] = std::minmax(first, second);
    const glm::dvec3 step = (positionOf(poses[high]) - positionOf(poses[low])) / double(high - low);
    const auto goesOn = [&](std::int64_t from) {
        return from < 0 || from + 1 >= std::ssize(poses) ||
               glm::dot(positionOf(poses[from + 1]) - positionOf(poses[from]), step) >
                   steadyShare * glm::dot(step, step);
    };
    return {first, second, poses[first].inverse() * poses[second],
            goesOn(low - 1) && goesOn(high) ? Travel::Steady : Travel::Unsteady};
}

ScanComparer::ScanComparer(Backend& backend, ReadScan read, const Progress& progress)
    : m_backend(backend), m_read(std::move(read)), m_progress(progress), m_builder(backend),
      m_mostSurfaces(affordableSurfaces(backend)), m_pairs(backend), m_histograms(backend), m_jobs(backend),
      m_sliceSums(backend), m_sums(backend)
{
}

void ScanComparer::replaceScans(ReadScan read)
{
    m_read = std::move(read);
    m_held.clear();
}

DeviceArray<Patch> ScanComparer::roomForSurface()
{
    if (m_held.size() < m_mostSurfaces)
        return DeviceArray<Patch>(m_backend);
    const auto oldest = std::min_element(m_held.begin(), m_held.end(), [](const auto& a, const auto& b) {
        return a.second.lastUse < b.second.lastUse;
    });
    return std::move(m_held.extract(oldest).mapped().surface.patches);
}

void ScanComparer::hold(std::span<const ScanPair> pairs)
{
    ++m_uses;
    std::set<std::int64_t> wanted;
    for (const ScanPair& pair : pairs)
        wanted.insert({pair.first, pair.second});
    std::vector<std::int64_t> missing;
    for (const std::int64_t scan : wanted) {
        if (const auto held = m_held.find(scan); held != m_held.end())
            held->second.lastUse = m_uses;
        else
            missing.push_back(scan);
    }
    const auto read = [&](std::int64_t k) { return m_progress.check(), m_read(missing[k]); };
    forEachPrepared(std::ssize(missing), read, [&](std::int64_t k, const PointCloud& scan) {
        const Stopwatch watch;
        Held held{{SurfaceLayout::of(scan), roomForSurface()}, m_uses};
        m_builder.build(scan, held.surface);
        m_backend.finish();
        m_held.emplace(missing[k], std::move(held));
        m_computeMs += watch.ms();
    });
}

void ScanComparer::forEachBatch(std::span<const ScanPair> pairs, std::string_view task,
                                const std::function<void(std::span<const ScanPair>)>& work)
{
    for (size_t first = 0; first < pairs.size(); first += batchPairs) {
        task.empty() ? m_progress.check() : m_progress.step(task, double(first), double(pairs.size()));
        const auto batch = pairs.subspan(first, std::min(batchPairs, pairs.size() - first));
        hold(batch);
        const Stopwatch watch;
        work(batch);
        m_computeMs += watch.ms();
    }
}

SurfacePair ScanComparer::surfacesOf(std::int64_t source, std::int64_t target,
                                     const Pose& targetInSource) const
{
    return {m_held.at(source).surface.view(), m_held.at(target).surface.view(), frameOf(targetInSource, {})};
}

double ScanComparer::typicalRangeM(std::int64_t scan)
{
    hold(std::array{ScanPair{scan, scan, {}}});
    return m_held.at(scan).surface.layout.typicalRangeM;
}

std::vector<Disagreement> ScanComparer::gapsOfBatch(std::span<const ScanPair> batch)
{
    std::vector<SurfacePair> bothWays;
    for (const ScanPair& pair : batch) {
        bothWays.push_back(surfacesOf(pair.first, pair.second, pair.motion));
        bothWays.push_back(surfacesOf(pair.second, pair.first, pair.motion.inverse()));
    }
    m_backend.run(MeasureGaps{m_pairs.assign(bothWays), int(bothWays.size()),
                              m_histograms.resizeFilled(std::ssize(batch), 0)});
    std::vector<Disagreement> results(batch.size());
    std::ranges::transform(m_histograms.download(), results.begin(), disagreementOf);
    return results;
}

// All the pairs take each step together, so that the host waits for the backend only once a step.
std::vector<IcpResult> ScanComparer::alignBatch(std::span<const ScanPair> batch, double scaleM)
{
    constexpr std::int64_t stepsPerTask = 16;
    std::vector<Icp> icps;
    for (const ScanPair& pair : batch)
        icps.emplace_back(pair.motion, pair.travel, scaleM,
                          m_held.at(pair.first).surface.layout.typicalRangeM);
    while (!std::ranges::all_of(icps, &Icp::isDone)) {
        std::vector<Icp*> going;
        std::vector<MatchJob> jobs;
        for (size_t i = 0; i < batch.size(); ++i) {
            if (!icps[i].isDone()) {
                going.push_back(&icps[i]);
                jobs.push_back(icps[i].nextJob(
                    surfacesOf(batch[i].second, batch[i].first, icps[i].result().motion.inverse())));
            }
        }
        m_backend.run(MatchSurfaces{m_jobs.assign(jobs), int(jobs.size()),
                                    m_sliceSums.resize(std::ssize(jobs) * MatchSurfaces::slices),
                                    m_sums.resize(std::ssize(jobs))});
        const SharedArray<MatchSums> sums = m_sums.download();
        parallelChunks(sums.size(), stepsPerTask, [&](std::int64_t begin, std::int64_t end) {
            for (std::int64_t i = begin; i < end; ++i)
                going[i]->step(sums[i]);
        });
    }
    std::vector<IcpResult> results(batch.size());
    std::ranges::transform(icps, results.begin(), &Icp::result);
    return results;
}

std::vector<Disagreement> ScanComparer::measureGaps(std::span<const ScanPair> pairs)
{
    std::vector<Disagreement> results;
    forEachBatch(pairs, {}, [&](std::span<const ScanPair> batch) {
        std::ranges::copy(gapsOfBatch(batch), std::back_inserter(results));
    });
    return results;
}

std::vector<IcpResult> ScanComparer::align(std::span<const ScanPair> pairs, double scaleM,
                                           std::string_view task)
{
    std::vector<IcpResult> results;
    forEachBatch(pairs, task, [&](std::span<const ScanPair> batch) {
        std::ranges::copy(alignBatch(batch, scaleM), std::back_inserter(results));
    });
    return results;
}

std::vector<ScanComparer::Judgement> ScanComparer::judge(std::span<const ScanPair> pairs,
                                                         std::string_view task)
{
    std::vector<Judgement> results;
    forEachBatch(pairs, task, [&](std::span<const ScanPair> batch) {
        const std::vector<Disagreement> gaps = gapsOfBatch(batch);
        const std::vector<IcpResult> icps = alignBatch(batch, coarseScaleM);
        for (size_t i = 0; i < batch.size(); ++i)
            results.push_back({withCorrection(gaps[i], icps[i]), icps[i]});
    });
    return results;
}

} // namespace rangeloom
