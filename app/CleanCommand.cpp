#include "app/Arguments.h"
#include "app/Console.h"

namespace rl {

void runClean(const Arguments& arguments)
{
    const Progress progress = consoleProgress();
    Stopwatch watch;
    const Sequence sequence = sequenceOf(arguments, progress);
    printNotes(sequence.notes);
    sequence.requirePoses();
    prepareCleanFolder(sequence, arguments.output);
    const auto chosen = chooseBackend(arguments.backend, coreSecondsToClean(sequence));
    const double startMs = watch.lapMs();
    const Cleaning cleaning =
        cleanSequence(sequence, {arguments.thresholds, arguments.image}, *chosen.backend, progress);
    const double readMs = watch.lapMs() - cleaning.computeMs;
    saveCleaning(sequence, cleaning, arguments.output, progress);

    const Partition& partition = cleaning.partition;
    const std::int64_t kept = partition.count(Cleaning::staticPart),
                       removed = partition.count(Cleaning::movingPart),
                       invalid = partition.count(Partition::nowhere);
    const auto& score = cleaning.score;
    if (arguments.json) {
        Json json{{"scans", sequence.size()},
                  {"points", kept + removed + invalid},
                  {"static", kept},
                  {"dynamic", removed},
                  {"invalid", invalid}};
        if (score)
            json.update({{"SA", score->staticAccuracy()},
                         {"DA", score->dynamicAccuracy()},
                         {"AA", score->associatedAccuracy()}});
        json.update(
            {{"backend", chosen.backend->name()},
             {"working_memory_bytes", cleaning.workingBytes},
             {"timings_ms",
              {{"start", startMs}, {"read", readMs}, {"compute", cleaning.computeMs}, {"write", watch.ms()}}},
             {"notes", sequence.notes},
             {"output", arguments.output.string()}});
        return printJson(json);
    }
    printLine(fmt::format("{}: {} static points, {} dynamic, {} invalid", counted(sequence.size(), "scan"),
                          countText(kept), countText(removed), countText(invalid)));
    if (score)
        printLine("against the true labels: " + score->text());
    printLine(fmt::format("wrote static.pcd, dynamic.pcd and labels/ to {}; {:.2f} s computing on {}",
                          arguments.output.string(), cleaning.computeMs / 1000, chosen.backend->name()));
}

} // namespace rl
