#include "app/Arguments.h"
#include "app/Console.h"
#include "io/InputFile.h"
#include "io/Labels.h"
#include "io/Metadata.h"
#include "jobs/Batch.h"

namespace rl {
namespace {

void describeImage(Json& json, const SensorModel& model, const std::string& rowsReason,
                   const std::optional<RoundTripError>& error)
{
    json.update({{"width", model.width},
                 {"height", model.height},
                 {"fov_up", model.fovUpDeg},
                 {"fov_down", model.fovDownDeg},
                 {"rows", model.beams.empty() ? "uniform" : "beams"},
                 {"rows_reason", rowsReason}});
    if (error)
        json["round_trip_error_m"] = {{"mean", error->meanM}, {"max", error->maxM}};
}

void printImage(const SensorModel& model, const std::string& rowsReason,
                const std::optional<RoundTripError>& error)
{
    printLine(fmt::format("{} rows by {} columns, {:+.2f}° to {:+.2f}°: {}", model.height, model.width,
                          model.fovUpDeg, model.fovDownDeg, rowsReason));
    if (error)
        printLine(fmt::format(
            "from the range alone, points come back {:.3f} m off on average, and {:.3f} m at most",
            error->meanM, error->maxM));
}

std::vector<Path> inputsOf(const Arguments& arguments)
{
    std::vector<Path> inputs = arguments.inputs;
    inputs.push_back(arguments.sensorFile);
    return inputs;
}

void checkSensorOutput(const Arguments& arguments)
{
    if (arguments.saveSensor.empty())
        return;
    if (endingOf(arguments.saveSensor) != ".json")
        fail<UsageError>("--save-sensor writes a .json");
    if (endingOf(arguments.output) == ".npy" &&
        isSamePlace(arguments.saveSensor, sidecarOf(arguments.output)))
        fail<UsageError>("--save-sensor names the image's own metadata file, which --sensor reads as it is");
    InputGuard(inputsOf(arguments)).check(arguments.saveSensor);
}

void saveSensor(const Arguments& arguments, const SensorModel& model)
{
    if (!arguments.saveSensor.empty())
        writeText(arguments.saveSensor, toJson(SensorFile{model}));
}

void projectOne(const Arguments& arguments, const Progress& progress)
{
    ExportOptions exported = arguments.exported;
    exported.format = imageFormatOf(arguments.output);
    exported.validate();
    if (arguments.format.value_or(exported.format) != exported.format || arguments.skipExisting)
        fail<UsageError>(
            "--format and --skip-existing are for a folder; a single image takes its format from its name");
    const InputGuard guard(inputsOf(arguments));
    guard.check(arguments.output);
    if (exported.format == ImageFormat::Npy)
        guard.check(sidecarOf(arguments.output));

    // A cloud in a file is projected on the CPU in less time than it takes to upload.
    const auto [backend, reason] =
        chooseBackend(arguments.backend, arguments.scene ? coreSecondsFor(*arguments.scene) : 0);
    Projector projector(*backend);
    Json timings;
    Stopwatch watch;
    std::vector<std::string> notes;
    const Path name = arguments.scene ? "the generated cloud" : arguments.inputs[0];
    if (arguments.scene) {
        timings["generate"] = backend->timeMs([&] { projector.load(*arguments.scene, progress); });
    } else {
        const PointCloud cloud = readCloud(name, arguments.sequence.reading, progress);
        timings["read"] = watch.ms();
        timings["upload"] = backend->timeMs([&] { projector.load(cloud); });
        notes = cloud.notes;
    }
    const std::vector<Field>& fields = projector.cloud().host().fields;
    withFile(name, [&] {
        if (!hasChannel(fields, exported.channel))
            failUnknownChannel(fields, exported.channel);
        watch.lapMs();
        projector.aim(arguments.image);
    });
    timings["fit"] = watch.lapMs();
    const Plan& plan = projector.plan();
    const auto project = [&] {
        projector.project();
        projector.resolve();
    };
    if (backend->isCuda()) // the first run also loads the kernels and allocates
        timings["warm_up"] = backend->timeMs(project);
    timings["project"] = backend->timeMs(project);
    watch.lapMs();
    ImageParts parts = exported.parts();
    parts.points |= !plan.model.beams.empty();
    const RangeImage image = projector.download(parts);
    const auto error = plan.model.beams.empty() ? std::nullopt : std::optional(roundTripError(image));
    timings["download"] = watch.lapMs();
    progress.check();
    for (const auto& more : {plan.notes, writeImage(arguments.output, image, exported)})
        notes.insert(notes.end(), more.begin(), more.end());
    saveSensor(arguments, plan.model);
    timings["write"] = watch.ms();

    for (const std::string& note : notes)
        printNote(name.string() + ": " + note);
    const std::string& format = projector.cloud().host().format;
    if (arguments.json) {
        Json json = toJson(image.counts);
        describeImage(json, plan.model, plan.rowsReason, error);
        json.update({{"pose", plan.pose.rows()},
                     {"input_format", format},
                     {"backend", backend->name()},
                     {"backend_reason", reason},
                     {"timings_ms", timings},
                     {"notes", notes},
                     {"output", arguments.output.string()}});
        return printJson(json);
    }
    printLine(image.counts.text() + (format.empty() ? "" : "; read as " + format));
    printImage(plan.model, plan.rowsReason, error);
    printLine(fmt::format("wrote {}; projected in {:.3g} ms on {}", arguments.output.string(),
                          double(timings["project"]), backend->name()));
}

DatasetSummary exportFolder(const Arguments& arguments, const Progress& progress)
{
    DatasetOptions options{arguments.output, arguments.image, arguments.exported, arguments.skipExisting,
                           inputsOf(arguments)};
    options.output.format =
        arguments.format.value_or(arguments.exported.colormap ? ImageFormat::Png : ImageFormat::Npy);
    SequenceImageOptions what = arguments.sequenceImages;
    what.view = arguments.view.value_or(what.map.empty() ? SequenceView::Scan : SequenceView::Map);
    if (what.view == SequenceView::Scan && !arguments.drive) {
        if (!what.map.empty() || !arguments.sequence.poses.empty())
            fail<UsageError>("--map and --poses go with --view map, difference or residual");
        std::vector<Path> files = expandInputs(arguments.inputs);
        if (arguments.frames) {
            const auto [first, end] = framesWithin(*arguments.frames, std::ssize(files));
            files = {files.begin() + first, files.begin() + end};
        }
        return exportScans(files, arguments.sequence.reading, options, arguments.backend, progress);
    }
    if (arguments.inputs.size() > 1 || arguments.image.pose)
        fail<UsageError>("--view takes one sequence, and stands the sensor at its poses, not at --pose");
    const Sequence sequence = sequenceOf(arguments, progress);
    printNotes(sequence.notes);
    return exportSequenceImages(sequence, what, options, arguments.backend, progress);
}

void projectMany(const Arguments& arguments, const Progress& progress)
{
    const Stopwatch watch;
    const DatasetSummary summary = exportFolder(arguments, progress);
    const SharedModel& shared = summary.shared;
    saveSensor(arguments, shared.model);
    printNotes(shared.notes);
    printNotes(summary.failures);
    if (arguments.json) {
        Json json{{"written", summary.written},
                  {"skipped", summary.skipped},
                  {"failed", summary.failures.size()},
                  {"failures", summary.failures}};
        json.update(toJson(summary.counts));
        describeImage(json, shared.model, shared.rowsReason, summary.roundTrip);
        json.update(
            {{"seconds", watch.ms() / 1000}, {"notes", shared.notes}, {"output", arguments.output.string()}});
        printJson(json);
    } else {
        printLine(summary.counts.text());
        printImage(shared.model, shared.rowsReason, summary.roundTrip);
        printLine(fmt::format("wrote {} to {} in {:.2f} s; {} there already, {} failed",
                              counted(summary.written, "image"), arguments.output.string(), watch.ms() / 1000,
                              summary.skipped, summary.failures.size()));
    }
    if (!summary.failures.empty())
        throw PartlyFailed();
}

} // namespace

void runProject(const Arguments& arguments)
{
    namespace fs = std::filesystem;
    const Progress progress = consoleProgress();
    checkSensorOutput(arguments);
    if (arguments.sequenceImages.gap != SequenceImageOptions().gap &&
        arguments.view != SequenceView::Residual)
        fail<UsageError>("--gap goes with --view residual");
    const bool several = arguments.inputs.size() > 1 || arguments.drive || arguments.view ||
                         arguments.frames || !arguments.sequenceImages.map.empty() ||
                         !arguments.sequence.poses.empty() ||
                         (!arguments.scene && fs::is_directory(arguments.inputs[0]));
    const bool toFolder = fs::is_directory(arguments.output) || !arguments.output.has_filename() ||
                          (!isImagePath(arguments.output) && (several || arguments.format));
    if (several && !toFolder)
        fail<UsageError>("this makes an image for each scan, so -o must name a folder, with --format for the "
                         "kind of image");
    if (arguments.scene && toFolder)
        fail<UsageError>("--random makes one image, so -o must name a file");
    toFolder ? projectMany(arguments, progress) : projectOne(arguments, progress);
}

} // namespace rl
