#include "app/Arguments.h"
#include "app/Console.h"

namespace rangeloom {

void runMerge(const Arguments& arguments)
{
    const Progress progress = consoleProgress();
    const Sequence sequence = sequenceOf(arguments, progress);
    std::vector<std::string> notes = sequence.notes();
    printNotes(notes);
    const MergeSummary summary =
        merge(sequence, arguments.output,
              {arguments.voxelM, arguments.backend, arguments.poseMarginM, arguments.origin, arguments.clip},
              progress);
    printNotes(summary.notes);
    append(notes, summary.notes);
    if (arguments.json) {
        return printJson({{"scans", sequence.size()},
                          {"points", summary.points},
                          {"invalid", summary.invalid},
                          {"carrier", summary.carrier},
                          {"clipped", summary.clipped},
                          {"written", summary.written},
                          {"left_out", sequence.leftOut()},
                          {"backend", summary.backend},
                          {"notes", notesJson(notes)},
                          {"output", arguments.output.string()}});
    }
    printLine(fmt::format("wrote {} points to {}, from {} of {} points ({} invalid{})",
                          countText(summary.written), arguments.output.string(),
                          counted(sequence.size(), "scan"), countText(summary.points),
                          countText(summary.invalid),
                          carrierText(arguments, summary.carrier) + clippedText(arguments, summary.clipped)));
}

} // namespace rangeloom
