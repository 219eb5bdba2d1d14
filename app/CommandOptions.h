// The groups of options that commands share, and how their values are read.
#pragma once

#include "app/Arguments.h"
#include "io/Metadata.h"

#include <CLI/CLI.hpp>
#include <glm/glm.hpp>

namespace rl {

inline std::vector<double> numberList(const std::string& text, size_t count, const char* usage)
{
    std::vector<double> numbers;
    for (const std::string_view word : words(text, ", \t"))
        numbers.push_back(parseNumber<double>(word).value_or(NAN));
    if (numbers.size() != count ||
        !std::all_of(numbers.begin(), numbers.end(), [](double n) { return std::isfinite(n); }))
        fail<UsageError>("{}, not {}", usage, excerpt(text));
    return numbers;
}

inline Pose parsePose(const std::string& text)
{
    const std::vector<double> v = numberList(text, 6, "--pose takes six numbers, x,y,z,roll,pitch,yaw");
    if (glm::length(glm::dvec3(v[0], v[1], v[2])) > limits::distanceM)
        fail<UsageError>("--pose must lie within {:g} m of the origin", limits::distanceM);
    return Pose::fromEuler({v[0], v[1], v[2]}, {v[3], v[4], v[5]});
}

inline Frames parseFrames(const std::string& text)
{
    const size_t colon = text.find(':');
    const auto part = [](const std::string& digits, std::int64_t otherwise) {
        return digits.empty() ? otherwise : parseNumber<std::int64_t>(digits).value_or(-1);
    };
    const std::pair frames(part(text.substr(0, colon), 0),
                           colon == std::string::npos ? -1 : part(text.substr(colon + 1), INT64_MAX));
    if (frames.first < 0 || frames.second <= frames.first)
        fail<UsageError>(
            "--frames takes A:B, from the scan at place A (the first is 0) up to but not including B, not {}",
            excerpt(text));
    return frames;
}

// What is parsed before it can go into Arguments.
struct Loose {
    std::optional<std::int64_t> points, driveScans;
    std::optional<Scene> scene;
    std::optional<std::uint64_t> seed;
    bool still = false;
    std::string sensor;
    std::int64_t benchPoints = std::int64_t(settings::benchPoints.initial);
};

// Adds groups of options to one command.
class Command {
public:
    Command(CLI::App& app, Arguments& arguments, Loose& loose, void (*run)(const Arguments&))
        : m_app(app), m_to(arguments), m_loose(loose)
    {
        m_app.callback(
            [&arguments, run] { arguments.command = arguments.command ? arguments.command : run; });
        choice(settings::backend, m_to.backend);
        flag("--json", m_to.json, "Print one JSON object on standard output");
        m_app.set_version_flag("--version", "rangeloom " RANGELOOM_VERSION);
    }

    Command& inputs(const char* name, const char* help, int fewest, int most)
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

    Command& output(const char* help, bool required = true)
    {
        path("-o,--output", m_to.output, help)->required(required);
        return *this;
    }

    Command& reading()
    {
        m_group = "Reading";
        number(settings::binFloats, m_to.sequence.reading.binFloats);
        path("--labels", m_to.sequence.reading.labels,
             "A .label file, or a folder of them; by default they are looked for beside the scans");
        return *this;
    }

    Command& generating(bool clouds)
    {
        m_group = "In place of an input";
        if (clouds)
            number(settings::points, m_loose.points);
        number(settings::drive, m_loose.driveScans);
        choice(settings::scene, m_loose.scene);
        number(settings::seed, m_loose.seed);
        return flag("--still", m_loose.still, "Nothing moves in the simulated drive");
    }

    Command& sequences(bool withMap)
    {
        m_group = "Sequences";
        path("--poses", m_to.sequence.poses,
             "KITTI or TUM poses; by default they are looked for beside the scans");
        choice(settings::poseFrame, m_to.sequence.poseFrame);
        text("--frames", "A:B", "Only the scans from place A (the first is 0) up to but not including B",
             [&to = m_to](auto& value) { to.frames = parseFrames(value); });
        if (withMap)
            path("--map", m_to.sequenceImages.map, "Compare the scans with this map, not with their own");
        return *this;
    }

    Command& image(bool withPose = true)
    {
        m_group = "The image (what is not given is fitted to the data)";
        ImageOptions& to = m_to.image;
        number(settings::width, to.width)
            .number(settings::height, to.height)
            .number(settings::fovUp, to.fovUpDeg)
            .number(settings::fovDown, to.fovDownDeg);
        number(settings::minRange, to.minRangeM)
            .number(settings::maxRange, to.maxRangeM)
            .choice(settings::rows, to.rows);
        text("--sensor", "NAME", "A sensor .json, or one of " + joined(sensorPresets()),
             [&loose = m_loose](auto& value) { loose.sensor = value; });
        if (withPose) {
            choice(settings::outside, to.outside);
            text("--pose", "x,y,z,roll,pitch,yaw", "Where the sensor stands, in metres and degrees",
                 [&to](auto& value) { to.pose = parsePose(value); });
        }
        return *this;
    }

    Command& colours()
    {
        m_group = "The output";
        ExportOptions& to = m_to.exported;
        text("--channel", "NAME", "range, x, y, z, index, normal, or a field of the cloud",
             [&to](auto& value) { to.channel = value; });
        choice(settings::colormap, to.colormap);
        return text("--limits", "LOW,HIGH", "The values at the ends of the colour map", [&to](auto& value) {
            const auto ends = numberList(value, 2, "--limits takes two numbers, LOW,HIGH");
            to.limits = {ends[0], ends[1]};
        });
    }

    Command& group(const char* name) { return m_group = name, *this; }

    template <class T>
    Command& number(const Setting& setting, T& to)
    {
        std::string help = setting.help;
        if constexpr (std::is_arithmetic_v<T>) // the rest are fitted, or optional
            help += to > 0 ? fmt::format(" (default {})", to) : "";
        return text(setting.flag, setting.decimals ? "X" : "N", help,
                    [&setting, &to](auto& value) { store(to, setting.parse(value)); });
    }

    template <class Enum, size_t Count, class T>
    Command& choice(const Choice<Enum, Count>& choice, T& to)
    {
        return text(choice.flag, joined(choice.names, "|"), choice.help,
                    [&choice, &to](auto& value) { to = choice.parse(value); });
    }

    Command& flag(const char* name, bool& to, const char* help)
    {
        m_app.add_flag(name, to, help)->group(m_group);
        return *this;
    }

    Command& text(const char* name, const std::string& type, const std::string& help,
                  const std::function<void(const std::string&)>& take)
    {
        m_app.add_option_function<std::string>(name, take, help)->type_name(type)->group(m_group);
        return *this;
    }

    CLI::Option* path(const char* name, Path& to, const char* help)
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
    Loose& m_loose;
    std::string m_group = "Options";
};

} // namespace rl
