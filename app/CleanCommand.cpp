#include "app/Arguments.h"
#include "app/Console.h"
#include "core/Stopwatch.h"

namespace rangeloom {

void runClean(const Arguments& arguments)
{
    const Progress progress = consoleProgress();
    const Stopwatch opening;
    const Sequence sequence = sequenceOf(arguments, progress);
    const double openMs = opening.ms();
    std::vector<std::string> notes = sequence.notes();
    printNotes(notes);
    const CleanSummary summary =
        cleanInto(sequence, arguments.output,
                  {arguments.thresholds, arguments.image, arguments.backend, arguments.origin}, progress);
    printNotes(summary.notes);
    append(notes, summary.notes);

    const auto& score = summary.score;
    if (arguments.json) {
        Json json{{"scans", sequence.size()},
                  {"points", summary.staticPoints + summary.movingPoints + summary.invalidPoints},
                  {"static", summary.staticPoints},
                  {"dynamic", summary.movingPoints},
                  {"invalid", summary.invalidPoints},
                  {"left_out", sequence.leftOut()}};
        if (score)
            json.update({{"SA", score->staticAccuracy()},
                         {"DA", score->dynamicAccuracy()},
                         {"AA", score->associatedAccuracy()}});
        const Json timings{{"start", openMs + summary.startMs},
                           {"read", summary.readMs},
                           {"compute", summary.computeMs},
                           {"write", summary.writeMs}};
        json.update({{"backend", summary.backend},
                     {"working_memory_bytes", summary.workingBytes},
                     {"timings_ms", timings},
                     {"notes", notesJson(notes)},
                     {"output", arguments.output.string()}});
        return printJson(json);
    }
    printLine(fmt::format("{}: {} static points, {} dynamic, {} invalid", counted(sequence.size(), "scan"),
                          countText(summary.staticPoints), countText(summary.movingPoints),
                          countText(summary.invalidPoints)));
    if (score)
        printLine("against the true labels: " + score->text());
    printLine(fmt::format("wrote static.pcd, dynamic.pcd and labels/ to {}; {:.2f} s computing on {}",
                          arguments.output.string(), summary.computeMs / 1000, summary.backend));
}

} // namespace rangeloom
