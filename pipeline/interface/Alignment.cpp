#include "rangeloom/Alignment.h"

#include "core/Median.h"
#include "core/NoteList.h"
#include "core/Stopwatch.h"
#include "pipeline/alignment/Aligner.h"
#include "pipeline/poses/PoseVerdict.h"
#include "pipeline/poses/WritePoses.h"

namespace rangeloom {
namespace {

// Runs `work` with an aligner on the backend that suits it, and times it.
template <class Work>
PoseJobSummary withAligner(const ScanSource& scans, const AlignOptions& options, double coreSecondsPerScan,
                           const Progress& progress, const Work& work)
{
    scans.requirePoses();
    if (scans.size() < 2)
        fail<UsageError>("poses are checked by comparing scans, so this needs a sequence of at least two");
    Stopwatch watch;
    const ChosenBackend chosen = chooseBackend(options.backend, coreSecondsPerScan * double(scans.size()));
    PoseJobSummary summary{.backend = chosen.backend->name(), .startMs = watch.lapMs()};
    Aligner aligner(*chosen.backend, scans, progress);
    summary.notes = poseWarnings(scans, progress);
    append(summary.notes, work(aligner));
    summary.computeMs = aligner.computeMs();
    summary.readMs = watch.ms() - summary.computeMs;
    return summary;
}

} // namespace

std::optional<double> PoseScores::medianM() const
{
    std::vector<double> errors;
    for (const ScanScore& score : scans) {
        if (const std::optional<double> errorM = score.errorM())
            errors.push_back(*errorM);
    }
    return errors.empty() ? std::nullopt : std::optional(median(errors));
}

std::vector<std::int64_t> PoseScores::worst(std::size_t count) const
{
    std::vector<std::int64_t> order;
    for (std::int64_t scan = 0; scan < std::ssize(scans); ++scan) {
        if (scans[scan].errorM())
            order.push_back(scan);
    }
    std::ranges::stable_sort(order, std::greater(), [&](std::int64_t scan) { return scans[scan].errorM(); });
    order.resize(std::min(count, order.size()));
    return order;
}

PoseCheck checkPoses(const Sequence& scans, const AlignOptions& options, const Progress& progress)
{
    constexpr double coreSecondsPerScan = 0.01;
    PoseCheck check;
    check.summary = withAligner(scans.source(), options, coreSecondsPerScan, progress, [&](Aligner& aligner) {
        check.scores = aligner.check();
        return std::vector<std::string>();
    });
    return check;
}

AlignedSequence align(const Sequence& scans, const AlignOptions& options, const Progress& progress)
{
    constexpr double coreSecondsPerScan = 0.025;
    Aligner::Result result;
    const PoseJobSummary summary =
        withAligner(scans.source(), options, coreSecondsPerScan, progress,
                    [&](Aligner& aligner) { return (result = aligner.alignAll()).notes; });
    return {scans.withPoses(result.poses), result.before, result.after, summary};
}

AlignedSequence alignInto(const Sequence& scans, const Path& poses, const AlignOptions& options,
                          const Progress& progress)
{
    checkPosesOutput(scans.source(), poses);
    AlignedSequence alignment = align(scans, options, progress);
    append(alignment.summary.notes, alignment.scans.writePoses(poses));
    return alignment;
}

} // namespace rangeloom
