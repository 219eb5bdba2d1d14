#include "bench/ColdTimer.h"

#include "bench/BaselinesStage.h"
#include "core/Stopwatch.h"

namespace rangeloom {
namespace {

constexpr std::int64_t fillerPoints = 1 << 24; // 192 MiB, several times any last-level cache measured

} // namespace

ColdTimer::ColdTimer(Backend& backend, Progress progress)
    : m_backend(backend), m_progress(std::move(progress)), m_filler(backend), m_sink(backend)
{
    m_filler.resizeFilled(3 * fillerPoints, 1);
    m_sink.resize(1);
}

void ColdTimer::measure(BenchRow& row, const std::function<void()>& work, const std::function<void()>& before)
{
    constexpr size_t fewestRuns = 3, mostRuns = 21;
    constexpr double enoughMs = 400;
    float* filler = m_filler.data();
    work();
    m_backend.finish();
    std::vector<double> times;
    for (const Stopwatch watch;
         times.size() < fewestRuns || (times.size() < mostRuns && watch.ms() < enoughMs);) {
        m_progress.check();
        if (before)
            before();
        // Reading evicts as well as writing does, and leaves nothing to be written back during the run.
        m_backend.run(
            ReadFloor{{filler, filler + fillerPoints, filler + 2 * fillerPoints, fillerPoints}, sink()});
        times.push_back(m_backend.timeMs(work));
    }
    std::sort(times.begin(), times.end());
    row.runs = int(times.size());
    row.medianMs = times[times.size() / 2];
    row.lowMs = times[times.size() / 4];
    row.highMs = times[times.size() - 1 - times.size() / 4];
}

} // namespace rangeloom
