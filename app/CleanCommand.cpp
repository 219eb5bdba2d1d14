#include "app/Arguments.h"
#include "app/Console.h"
#include "core/Stopwatch.h"
#include "pipeline/cleaning/CleanFolder.h"

namespace rangeloom {
namespace {

Json classesJson(const CleanScore& score)
{
    Json classes = Json::array();
    for (const ClassScore& each : score.classes)
        classes.push_back({{"label", each.label},
                           {"name", each.name()},
                           {"moves", each.moves()},
                           {"points", each.points},
                           {"accuracy", each.accuracy()}});
    return classes;
}

} // namespace

void runClean(const Arguments& arguments)
{
    const Progress progress = consoleProgress();
    const Stopwatch opening;
    const Sequence sequence = sequenceOf(arguments, progress);
    const double openMs = opening.ms();
    std::vector<std::string> notes = sequence.notes();
    printNotes(notes);
    const CleanOutput output = arguments.savesScans ? CleanOutput::MapAndScans : CleanOutput::Map;
    const CleanOptions options{arguments.thresholds,
                               arguments.image,
                               arguments.backend,
                               arguments.origin,
                               output,
                               arguments.shard,
                               arguments.format.value_or(""),
                               arguments.clip};
    const CleanSummary summary = cleanInto(sequence, arguments.output, options, progress);
    printNotes(summary.notes);
    append(notes, summary.notes);

    const std::int64_t scans = arguments.shard.end(sequence.size()) - arguments.shard.first(sequence.size());
    const auto& score = summary.score;
    if (arguments.json) {
        Json json{{"scans", scans},
                  {"points", summary.staticPoints + summary.movingPoints + summary.invalidPoints +
                                 summary.carrierPoints + summary.clippedPoints},
                  {"static", summary.staticPoints},
                  {"dynamic", summary.movingPoints},
                  {"invalid", summary.invalidPoints},
                  {"carrier", summary.carrierPoints},
                  {"clipped", summary.clippedPoints},
                  {"left_out", sequence.leftOut()},
                  {"pose_error_m", summary.poseErrorM},
                  {"margin_m", summary.marginM},
                  {"up", {summary.up.x, summary.up.y, summary.up.z}}};
        if (score)
            json.update({{"SA", score->staticAccuracy()},
                         {"DA", score->dynamicAccuracy()},
                         {"AA", score->associatedAccuracy()},
                         {"classes", classesJson(*score)}});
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
    printLine(fmt::format(
        "{}: {} static points, {} dynamic, {} invalid{}", counted(scans, "scan"),
        countText(summary.staticPoints), countText(summary.movingPoints), countText(summary.invalidPoints),
        carrierText(arguments, summary.carrierPoints) + clippedText(arguments, summary.clippedPoints)));
    if (score)
        printLine("against the true labels: " + score->text());
    printLine(fmt::format("wrote {} to {}; {:.2f} s computing on {}",
                          scans > 0 ? CleanFolder::contents(sequence.source(), options) : "nothing",
                          arguments.output.string(), summary.computeMs / 1000, summary.backend));
}

} // namespace rangeloom
