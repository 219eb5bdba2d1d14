#include "app/Arguments.h"

#include "app/CommandOptions.h"
#include "app/RenderFlags.h"
#include "io/clouds/CloudFormats.h"
#include "io/images/ImageFormats.h"
#include "pipeline/scans/ScanSource.h"
#include "pipeline/scans/SimulatedDrive.h"
#include "sensor/FitSensor.h"

namespace rangeloom {
namespace {

void describeCommands(CLI::App& app, Arguments& to, PendingValues& pending)
{
    const auto add = [&](const char* name, const char* help, void (*run)(const Arguments&)) {
        return Command(*app.add_subcommand(name, help), to, pending, run);
    };
    const std::string clouds = extensionsText(cloudFormats()), images = extensionsText(imageFormats());
    const std::string writtenClouds = extensionsText(writtenCloudFormats());
    const std::string recordings = extensionsText(recordingFormats());
    const std::string sequence = "A folder of scans with poses, or the scans; a recording (" + recordings +
                                 ", or its folder), or an .e57 or a .ptx";
    std::vector<std::string> formatNames;
    for (const ImageFormat& format : imageFormatTable())
        formatNames.push_back(format.name());

    Command(app, to, pending, runWindow)
        .inputs("INPUT", "A cloud, a recording, or the folder of a sequence, to open in the window", 0, 1)
        .flag("--no-interop", to.noInterop,
              "Copy each frame through the host, even where CUDA could share it with OpenGL")
        .flag("--continuous", to.continuous, "Repeat the pipeline every frame, for measuring")
        .choice(settings::flight, to.flight)
        .cloudOrDrive()
        .reading()
        .sequences()
        .map()
        .image()
        .colours()
        .classes();

    add("project", "Write the range images of clouds, folders or sequences", runProject)
        .inputs("INPUT", "Clouds (" + clouds + "), folders of them, or a recording (" + recordings + ")", 0,
                limits::scans)
        .output("An image (" + images + "), or a folder for several")
        .cloudOrDrive()
        .reading()
        .image()
        .sequences()
        .map()
        .choice(settings::view, to.view)
        .text("--gap", "N,N", settings::gap.help,
              [&to](auto& list) {
                  to.gaps.clear();
                  for (const std::string_view word : words(list, ", "))
                      to.gaps.push_back(std::int64_t(parseSetting(settings::gap, word)));
              })
        .clip("The points beyond it are outside; in the world's frame with a --view other than scan")
        .colours()
        .emptyValue()
        .normalising()
        .labelMap("Turn the channel label into the classes of this YAML, in SemanticKITTI's layout")
        .number(settings::unit, to.exported.unitM)
        .flag("--fill", to.exported.fill,
              "Close small holes; the mask fill_mask marks what was invented, and unproject leaves it out")
        .text("--format", joined(formatNames, "|"), "The format of images written to a folder",
              [&to](auto& value) { to.format = value; })
        .flag("--skip-existing", to.skipExisting, "Resume: leave the images that are up to date")
        .shard()
        .path("--save-sensor", to.saveSensor, "Also write the sensor model, as a .json for --sensor");
    add("unproject", "Turn an exported range image back into points", runUnproject)
        .inputs("IMAGE", "A range image that Rangeloom wrote", 1, 1)
        .output("The cloud (" + writtenClouds + ")");
    add("label", "Turn a network's predicted images into .label files, for every point", runLabel)
        .inputs("SCANS", "The clouds that the images are of, or folders of them", 1, limits::scans)
        .output("The folder for the .label files")
        .predictions()
        .labelMap("Turn the classes back into the labels of this YAML, in SemanticKITTI's layout")
        .number(settings::neighbours, to.vote.neighbours)
        .number(settings::window, to.vote.window)
        .number(settings::sigma, to.vote.sigma)
        .number(settings::cutoff, to.vote.cutoffM)
        .reading()
        .image()
        .sequences();
    add("evaluate", "Score predicted .label files against the true labels: the IoU of each class",
        runEvaluate)
        .inputs("LABELS", "Scans that have labels, or a folder of them; or the .label files alone", 1,
                limits::scans)
        .predictedLabels(true)
        .labelMap("Compare the classes of this YAML, in SemanticKITTI's layout; by default they follow from "
                  "the labels")
        .reading()
        .frames();
    addRenderFlags(add("render",
                       "Draw a figure of a cloud, or numbered frames of a sequence, with no display",
                       runRender)
                       .inputs("INPUT", "A cloud, a recording, or the folder of a sequence", 0, 1)
                       .output("A .png; a sequence's frames are numbered after it, or go into a folder"),
                   to)
        .classes()
        .cloudOrDrive()
        .reading()
        .sequences()
        .map()
        .image();
    add("info", "Say what a file holds", runInfo).inputs("FILE", "A cloud, or a recording", 1, 1).reading();
    add("devices", "List the GPUs, and say which backend runs and why", runDevices);
    add("bench", "Time the stages against the number of points, beside baselines", runBench)
        .inputs("SCAN", "The scan that is repeated to make the map; by default a simulated one", 0, 1)
        .optionalOutput("Also write the results, as .json or .csv")
        .number(benchPoints, pending.benchPoints)
        .text("--sizes", "N,N", "Time just these numbers of points",
              [&to](auto& list) {
                  Setting size = benchPoints;
                  size.name = "BenchOptions::sizes";
                  for (const std::string_view word : words(list, ", "))
                      to.bench.sizes.push_back(std::int64_t(parseSetting(size, word)));
              })
        .text(flagFor(benchClouds.name), joined(benchClouds.names, ","), benchClouds.help,
              [&to](auto& list) {
                  to.bench.clouds.clear();
                  for (const std::string_view word : words(list, ", "))
                      to.bench.clouds.push_back(benchClouds.parse(word));
              })
        .reading()
        .group("Options")
        .path("--save-map", to.saveMap, "Write the map of the last size as a cloud, and time nothing");
    add("check", "Score each scan's pose by how well the scan agrees with the others", runCheck)
        .inputs("SEQUENCE", sequence, 0, limits::scans)
        .optionalOutput("Also write every scan's score, as .json or .csv")
        .drive()
        .reading()
        .sequences();
    add("align", "Refine the poses of a sequence, so that its scans agree", runAlign)
        .inputs("SEQUENCE", sequence, 0, limits::scans)
        .output("The new poses, in the layout and frame of those that were read")
        .drive()
        .reading()
        .sequences();
    add("merge", "Join the scans of a sequence into one map", runMerge)
        .inputs("SEQUENCE", sequence, 0, limits::scans)
        .output("The map (" + writtenClouds + ")")
        .number(settings::voxel, to.voxelM)
        .number(settings::poseMargin, to.poseMarginM)
        .clip("In the world's frame, before --origin")
        .origin()
        .drive()
        .reading()
        .sequences();
    add("clean", "Write a map without the things that moved", runClean)
        .inputs("SEQUENCE", sequence, 0, limits::scans)
        .output("The folder for static.pcd, dynamic.pcd and labels/")
        .flag("--scans", to.savesScans,
              "Also write each scan without what moved to scans/, in its own frame and format")
        .text("--format", "pcd|ply|las",
              "The format of the two clouds; by default las for scans in LAS or LAZ, and otherwise pcd",
              [&to](auto& value) { to.format = value; })
        .shard()
        .number(settings::margin, to.thresholds.marginM)
        .number(settings::reach, to.thresholds.reachM)
        .number(settings::vote, to.thresholds.votePercent)
        .clip("In the world's frame; the points beyond it still give evidence, and get the label 0")
        .origin()
        .drive()
        .reading()
        .sequences()
        .sensor();
    add("simulate", "Save a simulated drive, with true labels, in the KITTI layout", runSimulate)
        .output("A new folder")
        .drive();
}

DriveSpec driveOf(const PendingValues& pending, std::int64_t scans, std::uint64_t seed)
{
    DriveSpec drive{scans, seed, !pending.still};
    drive.site = pending.site.value_or(drive.site);
    drive.lidar = pending.lidar.value_or(drive.lidar);
    drive.mountDeg = pending.mountDeg.value_or(drive.mountDeg);
    drive.speedMps = pending.speedMps;
    if (pending.poseNoise) {
        drive.positionNoiseM = pending.poseNoise->positionM;
        drive.angleNoiseDeg = pending.poseNoise->angleDeg;
    }
    return drive;
}

void settleSource(Arguments& arguments, PendingValues& pending)
{
    const auto is = [&](auto... commands) { return ((arguments.command == commands) || ...); };
    const bool describesDrive =
        pending.site || pending.lidar || pending.mountDeg || pending.speedMps || pending.poseNoise;
    if (describesDrive && (pending.points || !arguments.inputs.empty()))
        fail<UsageError>("--site, --lidar, --mount, --speed and --pose-noise describe a simulated drive, and "
                         "do not go with an input or --random");
    const bool generates = pending.scene || pending.seed || pending.still || describesDrive;
    if (!pending.points && !pending.driveScans && arguments.inputs.empty()) {
        if (is(runSimulate) || describesDrive || (generates && is(runMerge, runClean, runCheck, runAlign)))
            pending.driveScans = DriveSpec().scans;
        else if (is(runWindow))
            pending.points = SceneSpec().points;
        else if (is(runProject, runRender, runMerge, runClean, runCheck, runAlign))
            fail<UsageError>("name an input, or generate one with {}--drive N",
                             is(runProject, runRender) ? "--random N or " : "");
    }
    if (pending.points.has_value() + pending.driveScans.has_value() + !arguments.inputs.empty() > 1 ||
        (generates && !arguments.inputs.empty()))
        fail<UsageError>("give either an input, or --random, or --drive; --scene, --seed and --still go with "
                         "the last two");
    if (pending.driveScans && pending.scene == Scene::Cube)
        fail<UsageError>("a drive runs down the street, not through the cube");
    const ScanOptions& files = arguments.scans;
    if ((pending.points || pending.driveScans) &&
        (describesPoses(files) || files.deskew || files.reading.binFloats || !files.reading.labels.empty() ||
         !files.reading.topic.empty()))
        fail<UsageError>(
            "--poses, --poses-in, --extrinsic, --deskew, --labels, --topic and --bin-floats say how "
            "files are read, and there are none");
    if (pending.points && !arguments.predictions.empty())
        fail<UsageError>("--predictions are compared with labels, and --random has none");
    const std::uint64_t seed = pending.seed.value_or(SceneSpec().seed);
    if (pending.points)
        arguments.scene = {pending.scene.value_or(Scene::Street), *pending.points, seed};
    if (pending.driveScans)
        arguments.drive = driveOf(pending, *pending.driveScans, seed);
}

} // namespace

Arguments parseArguments(int argc, char** argv)
{
    Arguments arguments;
    PendingValues pending;
    CLI::App app(
        "Rangeloom turns point clouds into spherical range images. With no command, it opens the window.",
        "rangeloom");
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(32);
    describeCommands(app, arguments, pending);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& done) {
        app.exit(done);
        return {};
    } catch (const CLI::ParseError& error) {
        fail<UsageError>("{}; see rangeloom {}--help", error.what(),
                         app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ");
    }
    settleSource(arguments, pending);
    limitGpuMemory(pending.gpuBytes);
    if (!pending.sensor.empty())
        arguments.image.sensor = SensorModel::named(pending.sensor);
    checkOptions(arguments.image);
    arguments.bench.backend = arguments.backend;
    if (arguments.bench.sizes.empty())
        arguments.bench.sizes = benchSizes(pending.benchPoints);
    return arguments;
}

bool describesPoses(const ScanOptions& options)
{
    return !options.poses.empty() || options.poseFrame != PoseFrame::Auto || options.extrinsic;
}

std::string carrierText(const Arguments& arguments, std::int64_t points)
{
    return arguments.scans.carrier ? fmt::format(", {} on the carrier", countText(points)) : "";
}

std::string clippedText(const Arguments& arguments, std::int64_t points)
{
    return arguments.clip ? fmt::format(", {} beyond the clip", countText(points)) : "";
}

Source sourceOf(const Arguments& arguments)
{
    return {arguments.drive ? Path() : arguments.inputs[0],
            arguments.drive,
            arguments.scans,
            arguments.frames,
            arguments.map,
            arguments.predictions,
            arguments.labelMapFile};
}

Sequence sequenceOf(const Arguments& arguments, const Progress& progress)
{
    Sequence scans = arguments.drive ? Sequence(simulateDrive(*arguments.drive))
                                     : openScans(arguments.inputs, arguments.scans, progress);
    if (arguments.drive && arguments.scans.carrier)
        scans = scans.withoutCarrier(*arguments.scans.carrier);
    return framesOf(scans, arguments);
}

Sequence framesOf(const Sequence& scans, const Arguments& arguments)
{
    return arguments.frames
               ? Sequence(scans.source().numberedFrames(arguments.frames->first, arguments.frames->second))
               : scans;
}

} // namespace rangeloom
