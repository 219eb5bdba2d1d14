// The groups of options that commands share.
#pragma once

#include "app/Flags.h"
#include "app/OptionValues.h"

#include <CLI/CLI.hpp>

namespace rangeloom {

// What is parsed before it can go into Arguments.
struct PendingValues {
    std::optional<std::int64_t> points, driveScans;
    std::optional<Scene> scene;
    std::optional<std::uint64_t> seed;
    bool still = false;
    std::optional<Site> site;
    std::optional<Lidar> lidar;
    std::optional<double> speedMps;
    std::optional<Vector3> mountDeg;
    std::optional<PoseNoise> poseNoise;
    std::string sensor;
    std::optional<std::int64_t> gpuBytes;
    std::int64_t benchPoints = std::int64_t(rangeloom::benchPoints.initial);
};

// Adds groups of options to one command.
class Command {
public:
    Command(CLI::App& app, Arguments& arguments, PendingValues& pending, void (*run)(const Arguments&))
        : m_app(app), m_to(arguments), m_pending(pending)
    {
        m_app.callback(
            [&arguments, run] { arguments.command = arguments.command ? arguments.command : run; });
        choice(settings::backend, m_to.backend);
        text("--gpu-memory", "SIZE",
             "Use no more GPU memory than this, such as 4G or 512M; a larger cloud stays on the host",
             [&pending](auto& value) { pending.gpuBytes = parseBytes(value, "--gpu-memory"); });
        flag("--json", m_to.json, "Print one JSON object on standard output");
        m_app.set_version_flag("--version", "rangeloom " RANGELOOM_VERSION);
    }

    Command& inputs(const char* name, const std::string& help, int fewest, int most)
    {
        m_app
            .add_option_function<std::vector<std::string>>(
                name, [&to = m_to](const auto& names) { to.inputs.assign(names.begin(), names.end()); }, help)
            ->type_name("")
            ->expected(1, most > 1 ? -1 : 1)
            ->allow_extra_args(most > 1)
            ->required(fewest > 0);
        return *this;
    }

    Command& output(const std::string& help)
    {
        path("-o,--output", m_to.output, help)->required();
        return *this;
    }

    Command& optionalOutput(const std::string& help)
    {
        path("-o,--output", m_to.output, help);
        return *this;
    }

    Command& reading()
    {
        m_group = "Reading";
        number(settings::binFloats, m_to.scans.reading.binFloats);
        text("--topic", "NAME", "The topic of a recording's clouds, where it has several",
             [&to = m_to](auto& value) { to.scans.reading.topic = value; });
        path("--labels", m_to.scans.reading.labels,
             "A .label file, or a folder of them; by default they are looked for beside the scans");
        return *this;
    }

    Command& cloudOrDrive()
    {
        m_group = "In place of an input";
        return number(settings::points, m_pending.points).drive();
    }

    Command& drive()
    {
        m_group = "In place of an input";
        number(settings::drive, m_pending.driveScans);
        choice(settings::scene, m_pending.scene);
        number(settings::seed, m_pending.seed);
        choice(settings::site, m_pending.site);
        choice(settings::lidar, m_pending.lidar);
        text("--mount", "roll,pitch,yaw", "How the simulated sensor is turned on its carrier, in degrees",
             [&to = m_pending](auto& value) {
                 to.mountDeg = Vector3(numberList(value, 3, "--mount takes three angles, roll,pitch,yaw"));
             });
        number(settings::speed, m_pending.speedMps);
        text("--pose-noise", "M,DEG", "The deviation of the simulated poses on each axis (default 0.02,0.05)",
             [&to = m_pending](auto& value) { to.poseNoise = parsePoseNoise(value); });
        return flag("--still", m_pending.still, "Nothing moves in the simulated drive");
    }

    Command& sequences()
    {
        m_group = "Sequences";
        path("--poses", m_to.scans.poses,
             "A table of poses, transformations.pcd, oxts/, or a recording's topic; by default they are "
             "looked for beside the "
             "scans, or in the recording. With one cloud, project writes it as seen from each pose");
        choice(settings::poseFrame, m_to.scans.poseFrame);
        text("--extrinsic", "x,y,z,roll,pitch,yaw",
             "The LiDAR's place on the body whose poses these are, in metres and degrees",
             [&to = m_to](auto& value) { to.scans.extrinsic = parsePose(value, "--extrinsic"); });
        flag("--trust-poses", m_to.scans.trustPoses, "Do not check the poses against the scans");
        flag("--deskew", m_to.scans.deskew, "Correct each sweep for motion, by its points' own times");
        text("--carrier", "x,y,z,x,y,z",
             "Drop the points of what carries the sensor: the low and high corners of a box in the scans' "
             "frame",
             [&to = m_to](auto& value) { to.scans.carrier = parseCarrier(value); });
        return frames();
    }

    Command& frames()
    {
        return text("--frames", "A:B",
                    "Only the scans from place A (the first is 0) up to but not including B",
                    [&to = m_to](auto& value) { to.frames = parseFrames(value); });
    }

    Command& clip(const std::string& more)
    {
        return text("--clip", "LOW,HIGH|x,y,z,x,y,z",
                    "Keep the points between two heights, or between the low and high corners of a box; inf "
                    "leaves a side open. " +
                        more,
                    [&to = m_to](auto& value) { to.clip = parseClip(value); });
    }

    // For the window and `render`.
    Command& classes()
    {
        m_group = "Classes";
        return predictedLabels(false).labelMap(
            "The names, colours and classes of this YAML, in SemanticKITTI's layout");
    }

    Command& predictedLabels(bool isRequired)
    {
        path("--predictions", m_to.predictions, "A predicted .label file, or a folder with one for each scan")
            ->required(isRequired);
        return *this;
    }

    Command& origin()
    {
        return text("--origin", "x,y,z",
                    "Subtract this from every point, so that float32 can hold a map that lies far away",
                    [&to = m_to](auto& value) { to.origin = parsePlace(value, "--origin"); });
    }

    Command& map()
    {
        path("--map", m_to.map, "Compare the scans with this map, not with their own");
        return *this;
    }

    Command& sensor()
    {
        m_group = "The image (what is not given is fitted to the data)";
        ImageOptions& to = m_to.image;
        number(settings::width, to.width)
            .number(settings::height, to.height)
            .number(settings::fovUp, to.fovUpDeg)
            .number(settings::fovDown, to.fovDownDeg)
            .number(settings::fovLeft, to.fovLeftDeg)
            .number(settings::fovRight, to.fovRightDeg);
        number(settings::minRange, to.minRangeM)
            .number(settings::maxRange, to.maxRangeM)
            .choice(settings::rows, to.rows);
        text("--sensor", "NAME",
             "A sensor .json, a calibration file of Ouster (.json), Velodyne (.yaml) or Hesai (.csv), or one "
             "of " +
                 joined(SensorModel::presetNames()),
             [&pending = m_pending](auto& value) { pending.sensor = value; });
        return *this;
    }

    Command& image()
    {
        return sensor()
            .choice(settings::outside, m_to.image.outside)
            .flag("--lossless", m_to.image.lossless, settings::losslessHelp)
            .number(settings::layers, m_to.image.layers)
            .text("--pose", "x,y,z,roll,pitch,yaw", "Where the sensor stands, in metres and degrees",
                  [&to = m_to](auto& value) { to.image.pose = parsePose(value, "--pose"); });
    }

    Command& colours()
    {
        m_group = "The output";
        ExportOptions& to = m_to.exported;
        text("--channel", "NAME",
             "range, x, y, z, index, normal, mask, or a field of the cloud; project stacks several, as "
             "range,x,y,z",
             [&to](auto& value) { to.channel = value; });
        choice(settings::colormap, to.colormap);
        return text("--limits", "LOW,HIGH", "The values at the ends of the colour map",
                    [&to](auto& value) { to.limits = parseLimits(value, "--limits"); });
    }

    Command& emptyValue()
    {
        return text("--empty", "X", "The value of empty pixels, in a file of one channel",
                    [&to = m_to](auto& value) {
                        to.exported.empty = parseNumber<double>(value);
                        if (!to.exported.empty)
                            fail<UsageError>("--empty takes a number or nan, not {}", excerpt(value));
                    });
    }

    Command& normalising()
    {
        text("--mean", "X,X", "Subtract these from the channels; empty pixels then become 0",
             [&to = m_to](auto& value) { to.exported.means = parseNumbers(value, "--mean"); });
        return text("--std", "X,X", "Then divide them by these",
                    [&to = m_to](auto& value) { to.exported.deviations = parseNumbers(value, "--std"); });
    }

    Command& labelMap(const std::string& help)
    {
        return text("--label-map", "PATH", help, [&to = m_to](auto& value) {
            to.labelMapFile = value;
            to.exported.labelMap = LabelMap::load(value);
        });
    }

    Command& predictions()
    {
        path("--predictions", m_to.predictions,
             "A folder with NAME.npy or NAME.png for each scan: a class a pixel, or scores")
            ->required();
        return *this;
    }

    Command& shard()
    {
        return text("--shard", "I/N",
                    "Do only part I (the first is 0) of N, which may all write into the folder at once",
                    [&to = m_to](auto& value) { to.shard = parseShard(value); });
    }

    Command& group(const char* name) { return m_group = name, *this; }

    template <class T>
    Command& number(const Setting& setting, T& to)
    {
        std::string help = setting.help;
        if constexpr (std::is_arithmetic_v<T>) // the rest are fitted, or optional
            help += to > 0 ? fmt::format(" (default {})", to) : "";
        return text(flagFor(setting.name), setting.decimals ? "X" : "N", help,
                    [&setting, &to](auto& value) { store(to, parseSetting(setting, value)); });
    }

    template <class Enum, size_t Count, class T>
    Command& choice(const Choice<Enum, Count>& choice, T& to)
    {
        return text(flagFor(choice.name), joined(choice.names, "|"), choice.help,
                    [&choice, &to](auto& value) { to = choice.parse(value); });
    }

    Command& flag(const char* name, bool& to, const char* help)
    {
        m_app.add_flag(name, to, help)->group(m_group);
        return *this;
    }

    Command& text(const std::string& name, const std::string& type, const std::string& help,
                  const std::function<void(const std::string&)>& take)
    {
        m_app.add_option_function<std::string>(name, take, help)->type_name(type)->group(m_group);
        return *this;
    }

    // One that may be given several times.
    Command& repeated(const std::string& name, const std::string& type, const std::string& help,
                      const std::function<void(const std::string&)>& take)
    {
        m_app
            .add_option_function<std::vector<std::string>>(
                name, [take](const auto& values) { std::ranges::for_each(values, take); }, help)
            ->type_name(type)
            ->allow_extra_args(false)
            ->group(m_group);
        return *this;
    }

    CLI::Option* path(const char* name, Path& to, const std::string& help)
    {
        return m_app
            .add_option_function<std::string>(
                name, [&to](const std::string& value) { to = value; }, help)
            ->type_name("PATH")
            ->group(m_group);
    }

private:
    template <class T>
    static void store(T& to, double value)
    {
        to = T(value);
    }

    template <class T>
    static void store(std::optional<T>& to, double value)
    {
        to = T(value);
    }

    CLI::App& m_app;
    Arguments& m_to;
    PendingValues& m_pending;
    std::string m_group = "Options";
};

} // namespace rangeloom
