#include "app/Arguments.h"

#include "app/CommandOptions.h"
#include "io/Metadata.h"

namespace rl {
namespace {

void describeCommands(CLI::App& app, Arguments& to, Loose& loose)
{
    const auto add = [&](const char* name, const char* help, void (*run)(const Arguments&)) {
        return Command(*app.add_subcommand(name, help), to, loose, run);
    };
    Command(app, to, loose, runWindow)
        .inputs("INPUT", "A cloud, or the folder of a sequence, to open in the window", 0, 1)
        .flag("--no-interop", to.noInterop,
              "Copy each frame through the host, even where CUDA could share it with OpenGL")
        .flag("--continuous", to.continuous, "Repeat the pipeline every frame, for measuring")
        .generating(true)
        .reading()
        .sequences(true)
        .image()
        .colours();

    add("project", "Write the range images of clouds, folders or sequences", runProject)
        .inputs("INPUT", "Clouds (.pcd, .ply, .bin), or folders of them", 0, limits::scans)
        .output("An image (.npy, .npz, .png, .tif, .pcd), or a folder for several")
        .generating(true)
        .reading()
        .image()
        .sequences(true)
        .choice(settings::view, to.view)
        .number(settings::gap, to.sequenceImages.gap)
        .colours()
        .choice(settings::format, to.format)
        .flag("--skip-existing", to.skipExisting, "Resume: leave the images that are in the folder already")
        .path("--save-sensor", to.saveSensor, "Also write the sensor model, as a .json for --sensor");
    add("unproject", "Turn an exported range image back into points", runUnproject)
        .inputs("IMAGE", "A range image that Rangeloom wrote", 1, 1)
        .output("The cloud (.pcd, .ply, .bin)");
    add("info", "Say what a file holds", runInfo).inputs("FILE", "A cloud", 1, 1).reading();
    add("devices", "List the GPUs, and say which backend runs and why", runDevices);
    add("bench", "Time the stages against the number of points, beside baselines", runBench)
        .inputs("SCAN", "The scan that is repeated to make the map; by default a simulated one", 0, 1)
        .output("Also write the results, as .json or .csv", false)
        .number(settings::benchPoints, loose.benchPoints)
        .text("--sizes", "N,N", "Time just these numbers of points",
              [&to](auto& list) {
                  Setting size = settings::benchPoints;
                  size.flag = "--sizes";
                  for (const std::string_view word : words(list, ", "))
                      to.bench.sizes.push_back(std::int64_t(size.parse(word)));
              })
        .text(benchClouds.flag, joined(benchClouds.names, ","), benchClouds.help,
              [&to](auto& list) {
                  to.bench.clouds.clear();
                  for (const std::string_view word : words(list, ", "))
                      to.bench.clouds.push_back(benchClouds.parse(word));
              })
        .reading()
        .group("Options")
        .path("--save-map", to.saveMap, "Write the map of the last size as a cloud, and time nothing");
    add("merge", "Join the scans of a sequence into one map", runMerge)
        .inputs("SEQUENCE", "A folder of scans with poses", 0, 1)
        .output("The map (.pcd, .ply, .bin)")
        .number(settings::voxel, to.voxelM)
        .generating(false)
        .reading()
        .sequences(false);
    add("clean", "Write a map without the things that moved", runClean)
        .inputs("SEQUENCE", "A folder of scans with poses", 0, 1)
        .output("The folder for static.pcd, dynamic.pcd and labels/")
        .number(settings::margin, to.thresholds.marginM)
        .number(settings::reach, to.thresholds.reachM)
        .number(settings::vote, to.thresholds.votePercent)
        .generating(false)
        .reading()
        .sequences(false)
        .image(false);
    add("simulate", "Save a simulated drive, with true labels, in the KITTI layout", runSimulate)
        .output("A new folder")
        .generating(false);
}

void settleSource(Arguments& arguments, Loose& loose)
{
    const auto is = [&](auto... commands) { return ((arguments.command == commands) || ...); };
    const bool generates = loose.scene || loose.seed || loose.still;
    if (!loose.points && !loose.driveScans && arguments.inputs.empty()) {
        if (is(runSimulate) || (generates && is(runMerge, runClean)))
            loose.driveScans = DriveSpec().scans;
        else if (is(runWindow))
            loose.points = SceneSpec().points;
        else if (is(runProject, runMerge, runClean))
            fail<UsageError>("name an input, or generate one with {}--drive N",
                             is(runProject) ? "--random N or " : "");
    }
    if (loose.points.has_value() + loose.driveScans.has_value() + !arguments.inputs.empty() > 1 ||
        (generates && !arguments.inputs.empty()))
        fail<UsageError>("give either an input, or --random, or --drive; --scene, --seed and --still go with "
                         "the last two");
    if (loose.driveScans && loose.scene == Scene::Cube)
        fail<UsageError>("a drive runs down the street, not through the cube");
    const std::uint64_t seed = loose.seed.value_or(SceneSpec().seed);
    if (loose.points)
        arguments.scene = {loose.scene.value_or(Scene::Street), *loose.points, seed};
    if (loose.driveScans)
        arguments.drive = {*loose.driveScans, seed, !loose.still};
}

} // namespace

Arguments parseArguments(int argc, char** argv)
{
    Arguments arguments;
    Loose loose;
    CLI::App app(
        "Rangeloom turns point clouds into spherical range images. With no command, it opens the window.",
        "rangeloom");
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(32);
    describeCommands(app, arguments, loose);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& done) {
        app.exit(done);
        return {};
    } catch (const CLI::ParseError& error) {
        fail<UsageError>("{}; see rangeloom {}--help", error.what(),
                         app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ");
    }
    settleSource(arguments, loose);
    if (!loose.sensor.empty()) {
        arguments.image.sensor = loadSensor(loose.sensor);
        arguments.image.sensorName = Path(loose.sensor).filename();
        arguments.sensorFile = loose.sensor;
    }
    checkOptions(arguments.image);
    arguments.bench.backend = arguments.backend;
    if (arguments.bench.sizes.empty())
        arguments.bench.sizes = benchSizes(loose.benchPoints);
    return arguments;
}

Sequence sequenceOf(const Arguments& arguments, const Progress& progress)
{
    Sequence sequence = arguments.drive ? simulateDrive(*arguments.drive)
                                        : openSequence(arguments.inputs.at(0), arguments.sequence, progress);
    if (arguments.frames)
        sequence.keep(*arguments.frames);
    return sequence;
}

} // namespace rl
