#include "app/Arguments.h"
#include "app/ImageText.h"

namespace rangeloom {

void runLabel(const Arguments& given)
{
    const Progress progress = consoleProgress();
    Arguments arguments = given;
    arguments.scans.findPoses = false;
    if (describesPoses(arguments.scans) && !arguments.scans.deskew)
        fail<UsageError>("--poses, --poses-in and --extrinsic go with --deskew");
    const Sequence scans = sequenceOf(arguments, progress);
    const LabelSummary summary = exportLabels(
        scans, arguments.predictions, arguments.output,
        {arguments.image, arguments.vote, arguments.exported.labelMap, arguments.backend}, progress);
    std::vector<std::string> notes = scans.notes();
    append(notes, summary.notes);
    const std::vector<std::string> failures = messagesOf(summary.failures);
    printNotes(notes);
    printNotes(failures);
    if (arguments.json) {
        Json json{
            {"written", summary.written}, {"failed", failures.size()}, {"failures", notesJson(failures)}};
        json.update(toJson(summary.counts));
        describeImage(json, summary.sensor, summary.rowsReason, {});
        json.update({{"notes", notesJson(notes)}, {"output", arguments.output.string()}});
        printJson(json);
    } else {
        const Counts& counts = summary.counts;
        printLine(fmt::format("{} points took a class, {} of them hidden; {} have no pixel, and the label 0",
                              countText(counts.kept + counts.hidden), countText(counts.hidden),
                              countText(counts.outside + counts.invalid)));
        printImage(summary.sensor, summary.rowsReason, {});
        printLine(fmt::format("wrote {} to {}; {} failed", counted(summary.written, ".label file"),
                              arguments.output.string(), failures.size()));
    }
    if (!failures.empty())
        throw PartlyFailed();
}

} // namespace rangeloom
