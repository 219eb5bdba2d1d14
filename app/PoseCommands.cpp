// The commands check and align.
#include "app/Arguments.h"
#include "app/Console.h"
#include "core/Median.h"
#include "core/Stopwatch.h"
#include "pipeline/alignment/ScoreFile.h"

namespace rangeloom {
namespace {

// What both commands do around their work: open the sequence, and print and keep its notes.
class PoseJob {
public:
    explicit PoseJob(const Arguments& arguments)
        : m_output(arguments.output), m_sequence(sequenceOf(arguments, m_progress))
    {
        printNotes(m_sequence.notes());
    }

    const Sequence& sequence() const { return m_sequence; }
    const Progress& progress() const { return m_progress; }

    // Prints the work's notes, and returns the JSON keys that the two share.
    Json finish(const PoseJobSummary& summary) const
    {
        printNotes(summary.notes);
        std::vector<std::string> notes = m_sequence.notes();
        append(notes, summary.notes);
        Json json{{"backend", summary.backend},
                  {"timings_ms",
                   {{"open", m_openMs},
                    {"start", summary.startMs},
                    {"read", summary.readMs},
                    {"compute", summary.computeMs}}},
                  {"notes", notesJson(notes)}};
        if (!m_output.empty())
            json["output"] = m_output.string();
        return json;
    }

private:
    Path m_output;
    Progress m_progress = consoleProgress();
    Stopwatch m_opening;
    Sequence m_sequence;
    double m_openMs = m_opening.ms();
};

std::string scoresText(const ScanSource& scans, const PoseScores& scores)
{
    const std::vector<std::int64_t> worst = scores.worst(1);
    if (worst.empty())
        return "no two scans share enough to be compared";
    return fmt::format("the median error is {:.3f} m, and the worst {:.3f} m, of {}",
                       scores.medianM().value_or(0), scores.scans[worst[0]].errorM().value_or(0),
                       scans.scanNames[worst[0]]);
}

// How far align moved the poses.
struct PoseChanges {
    double medianM, mostM, medianDeg, mostDeg;
};

PoseChanges changesOf(const std::vector<Pose>& before, const std::vector<Pose>& after)
{
    std::vector<double> shifts, turns;
    for (size_t i = 0; i < before.size(); ++i) {
        shifts.push_back(distanceBetween(before[i], after[i]));
        turns.push_back(degreesBetween(before[i], after[i]));
    }
    return {median(shifts), std::ranges::max(shifts), median(turns), std::ranges::max(turns)};
}

} // namespace

void runCheck(const Arguments& arguments)
{
    const PoseJob job(arguments);
    const Sequence& sequence = job.sequence();
    const ScanSource& scans = sequence.source();
    if (!arguments.output.empty())
        checkScoresOutput(scans, arguments.output);
    const auto [scores, summary] = checkPoses(sequence, {arguments.backend}, job.progress());
    const Json shared = job.finish(summary);
    if (!arguments.output.empty())
        writeScores(sequence, scores, arguments.output);
    if (arguments.json) {
        Json json = Json::parse(scoresJson(scans, scores));
        json.update(shared);
        return printJson(json);
    }
    printLine(counted(scans.size(), "scan") + ": " + scoresText(scans, scores));
    for (const std::int64_t scan : scores.worst(worstNamed)) {
        const ScanScore& score = scores.scans[scan];
        printLine(fmt::format("  {}  {:.3f} m from {}{}", scans.scanNames[scan], score.errorM().value_or(0),
                              scans.scanNames[score.against.value_or(scan)],
                              score.revisitM > score.neighboursM ? ", a revisit" : ""));
    }
    std::vector<std::string> unscored;
    for (std::int64_t scan = 0; scan < scans.size(); ++scan) {
        if (!scores.scans[scan].errorM())
            unscored.push_back(scans.scanNames[scan]);
    }
    if (!unscored.empty() && std::ssize(unscored) < scans.size())
        printLine(fmt::format("no score for {}, which no other overlaps enough: {}{}",
                              counted(std::ssize(unscored), "scan"),
                              joined(std::span(unscored).first(std::min(worstNamed, unscored.size()))),
                              unscored.size() > worstNamed ? " and more" : ""));
    if (!arguments.output.empty())
        printLine("wrote every scan's score to " + arguments.output.string());
}

void runAlign(const Arguments& arguments)
{
    const PoseJob job(arguments);
    const Sequence& sequence = job.sequence();
    const ScanSource& scans = sequence.source();
    const AlignedSequence result = alignInto(sequence, arguments.output, {arguments.backend}, job.progress());
    const Json shared = job.finish(result.summary);
    const PoseChanges moved = changesOf(sequence.poses(), result.scans.poses());
    if (arguments.json) {
        Json json{{"scans", scans.size()},
                  {"before", Json::parse(scoresJson(scans, result.before))},
                  {"after", Json::parse(scoresJson(scans, result.after))},
                  {"moved_m", {{"median", moved.medianM}, {"max", moved.mostM}}},
                  {"turned_deg", {{"median", moved.medianDeg}, {"max", moved.mostDeg}}}};
        json.update(shared);
        return printJson(json);
    }
    printLine("before: " + scoresText(scans, result.before));
    printLine("after:  " + scoresText(scans, result.after));
    printLine(fmt::format(
        "the poses moved by a median of {:.3f} m and {:.3f}°, and by at most {:.3f} m and {:.3f}°",
        moved.medianM, moved.medianDeg, moved.mostM, moved.mostDeg));
    printLine(fmt::format("wrote the poses of {} to {}; {:.2f} s computing on {}",
                          counted(scans.size(), "scan"), arguments.output.string(),
                          result.summary.computeMs / 1000, result.summary.backend));
}

} // namespace rangeloom
