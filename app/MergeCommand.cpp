#include "app/Arguments.h"
#include "app/Console.h"

namespace rl {

void runMerge(const Arguments& arguments)
{
    const Progress progress = consoleProgress();
    CloudWriter::checkEnding(arguments.output);
    const Sequence sequence = sequenceOf(arguments, progress);
    printNotes(sequence.notes);
    constexpr double coreSecondsToThinScan = 0.02;
    const auto chosen = chooseBackend(
        arguments.backend, arguments.voxelM > 0 ? coreSecondsToThinScan * double(sequence.size()) : 0);
    const MergeSummary summary =
        mergeSequence(sequence, arguments.output, arguments.voxelM, *chosen.backend, progress);
    printNotes(summary.notes);
    std::vector<std::string> notes = sequence.notes;
    notes.insert(notes.end(), summary.notes.begin(), summary.notes.end());
    if (arguments.json) {
        return printJson({{"scans", sequence.size()},
                          {"points", summary.points},
                          {"invalid", summary.invalid},
                          {"written", summary.written},
                          {"backend", chosen.backend->name()},
                          {"notes", notes},
                          {"output", arguments.output.string()}});
    }
    printLine(fmt::format("wrote {} points to {}, from {} of {} points ({} invalid)",
                          countText(summary.written), arguments.output.string(),
                          counted(sequence.size(), "scan"), countText(summary.points),
                          countText(summary.invalid)));
}

} // namespace rl
