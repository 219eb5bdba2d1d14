#include "app/Arguments.h"
#include "app/ImageText.h"
#include "core/Stopwatch.h"
#include "io/images/ImageFormats.h"
#include "pipeline/image/ExportImage.h"
#include "pipeline/scans/OpenStored.h"

namespace rangeloom {
namespace {

void projectOne(const Arguments& arguments, const Progress& progress)
{
    if (arguments.skipExisting || (arguments.format && findImageFormat(*arguments.format) !=
                                                           findImageFormat(extensionOf(arguments.output))))
        fail<UsageError>(
            "--format and --skip-existing are for a folder; a single image takes its format from its name");
    using Input = decltype(ImageJob::input);
    ReadOptions reading = arguments.scans.reading;
    if (arguments.frames)
        reading.frame = arguments.frames->first;
    const ImageReport report = exportImage(
        {arguments.scene ? Input(*arguments.scene) : Input(arguments.inputs[0]), arguments.output, reading,
         arguments.image, arguments.exported, arguments.saveSensor, arguments.backend, arguments.clip},
        progress);
    const ViewPlan& plan = report.plan;
    for (const std::string& note : plan.notes)
        printNote(report.inputName + ": " + note);
    if (arguments.json) {
        Json json = toJson(report.counts), timings;
        for (const auto& [step, ms] : report.timingsMs)
            timings[step] = ms;
        describeImage(json, plan.model, plan.rowsReason, report.roundTrip);
        json.update({{"pose", plan.pose.rows()},
                     {"input_format", report.inputFormat},
                     {"backend", report.backend},
                     {"backend_reason", report.backendReason},
                     {"timings_ms", timings},
                     {"notes", notesJson(plan.notes)},
                     {"output", arguments.output.string()}});
        return printJson(json);
    }
    printLine(report.counts.text() + (report.inputFormat.empty() ? "" : "; read as " + report.inputFormat));
    printImage(plan.model, plan.rowsReason, report.roundTrip);
    printLine(fmt::format("wrote {}; projected in {:.3g} ms on {}", arguments.output.string(),
                          report.projectMs, report.backend));
}

bool hasOneCloudAndPoses(const Arguments& arguments)
{
    return arguments.inputs.size() == 1 && !std::filesystem::is_directory(arguments.inputs[0]) &&
           !isRecording(arguments.inputs[0]) && !arguments.scans.poses.empty() && arguments.map.empty() &&
           !arguments.scans.deskew;
}

// With a --view, the cloud is a sequence of one scan.
bool viewsMapFromPoses(const Arguments& arguments)
{
    return hasOneCloudAndPoses(arguments) && !arguments.view;
}

Sequence scansOrPoses(const Arguments& arguments, const Progress& progress)
{
    if (viewsMapFromPoses(arguments))
        return framesOf(openPoses(arguments.scans.poses, arguments.scans), arguments);
    try {
        return sequenceOf(arguments, progress);
    } catch (const FileError& error) {
        if (!hasOneCloudAndPoses(arguments) || arguments.view != SequenceView::Map)
            throw;
        fail("{}. To see this cloud from each pose, leave out --view", error.what());
    }
}

SequenceView viewOf(const Arguments& arguments)
{
    return arguments.view.value_or(
        arguments.map.empty() && !viewsMapFromPoses(arguments) ? SequenceView::Scan : SequenceView::Map);
}

DatasetOptions datasetOptionsOf(const Arguments& arguments)
{
    DatasetOptions options{.image = arguments.image,
                           .output = arguments.exported,
                           .view = viewOf(arguments),
                           .gaps = arguments.gaps,
                           .map = viewsMapFromPoses(arguments) ? arguments.inputs[0] : arguments.map,
                           .skipExisting = arguments.skipExisting,
                           .saveSensor = arguments.saveSensor,
                           .backend = arguments.backend,
                           .shard = arguments.shard,
                           .clip = arguments.clip};
    options.format = arguments.format.value_or(arguments.exported.colormap ? "png" : options.format);
    return options;
}

void projectMany(Arguments arguments, const Progress& progress)
{
    const Stopwatch watch;
    const DatasetOptions options = datasetOptionsOf(arguments);
    arguments.scans.findPoses = options.view != SequenceView::Scan;
    if (arguments.scans.findPoses && arguments.inputs.size() > 1)
        fail<UsageError>("--view takes one sequence");
    const Sequence scans = scansOrPoses(arguments, progress);
    std::vector<std::string> notes = scans.notes();
    printNotes(notes);
    const DatasetSummary summary = exportDataset(scans, arguments.output, options, progress);
    printNotes(summary.notes);
    const std::vector<std::string> failures = messagesOf(summary.failures);
    printNotes(failures);
    append(notes, summary.notes);
    if (arguments.json) {
        Json json{{"written", summary.written},
                  {"skipped", summary.skipped},
                  {"failed", summary.failures.size()},
                  {"failures", notesJson(failures)}};
        json.update(toJson(summary.counts));
        describeImage(json, summary.sensor, summary.rowsReason, summary.roundTrip);
        json.update({{"seconds", watch.ms() / 1000},
                     {"notes", notesJson(notes)},
                     {"output", arguments.output.string()}});
        if (summary.projectMs > 0)
            json["timings_ms"] = {{"index", summary.indexMs}, {"project", summary.projectMs}};
        printJson(json);
    } else {
        printLine(summary.counts.text());
        printImage(summary.sensor, summary.rowsReason, summary.roundTrip);
        printLine(fmt::format("wrote {} to {} in {:.2f} s; {} there already, {} failed",
                              counted(summary.written, "image"), arguments.output.string(), watch.ms() / 1000,
                              summary.skipped, summary.failures.size()));
        if (summary.indexMs > 0)
            printLine(fmt::format("indexed the map in {:.2f} s; a view then took {:.3g} ms",
                                  summary.indexMs / 1000, summary.projectMs));
    }
    if (!summary.failures.empty())
        throw PartlyFailed();
}

} // namespace

void runProject(const Arguments& arguments)
{
    namespace fs = std::filesystem;
    if (arguments.gaps != DatasetOptions().gaps && arguments.view != SequenceView::Residual)
        fail<UsageError>("--gap goes with --view residual");
    if (viewOf(arguments) == SequenceView::Scan && describesPoses(arguments.scans) && !arguments.scans.deskew)
        fail<UsageError>("--poses, --poses-in and --extrinsic go with --deskew, with --view map, difference "
                         "or residual, or with one map to see from each of the --poses");
    // A file of scans gives one image too: of one of them, or of all as one cloud.
    const bool isOfScans = arguments.inputs.size() == 1 && holdsScans(arguments.inputs[0]);
    const bool takesOneScan =
        isOfScans && arguments.frames && arguments.frames->second - arguments.frames->first == 1;
    const bool several = arguments.inputs.size() > 1 || arguments.drive || arguments.view ||
                         (arguments.frames && !takesOneScan) || !arguments.map.empty() ||
                         arguments.scans.deskew || arguments.scans.carrier || !arguments.shard.isWhole() ||
                         viewsMapFromPoses(arguments) ||
                         (!arguments.scene && !isOfScans && fs::is_directory(arguments.inputs[0]));
    const bool toFolder =
        fs::is_directory(arguments.output) || !arguments.output.has_filename() ||
        (!findImageFormat(extensionOf(arguments.output)) && (several || isOfScans || arguments.format));
    if (several && !toFolder)
        fail<UsageError>(
            "this makes an image for each {}, so -o must name a folder, with --format for the kind of image",
            viewsMapFromPoses(arguments) ? "pose" : "scan");
    if (arguments.scene && toFolder)
        fail<UsageError>("--random makes one image, so -o must name a file");
    toFolder ? projectMany(arguments, consoleProgress()) : projectOne(arguments, consoleProgress());
}

} // namespace rangeloom
