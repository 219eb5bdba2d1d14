#include "jobs/Dataset.h"

#include "core/Portable.h"
#include "io/Metadata.h"

#include <map>

namespace rl {
namespace {

constexpr const char* sensorStem = "sensor";

// The options as they were given, so that a resumed run can tell whether they are the same.
std::string describe(const DatasetOptions& options, const std::string& content)
{
    const ImageOptions& image = options.image;
    const ExportOptions& output = options.output;
    std::string text =
        fmt::format("{} --format {} --channel {} --rows {}", content, settings::format.nameOf(output.format),
                    lowered(output.channel), settings::rows.nameOf(image.rows));
    const auto add = [&](const Setting& setting, const auto& value) {
        text += value ? fmt::format(" {} {}", setting.flag, *value) : "";
    };
    add(settings::width, image.width);
    add(settings::height, image.height);
    add(settings::fovUp, image.fovUpDeg);
    add(settings::fovDown, image.fovDownDeg);
    add(settings::minRange, image.minRangeM);
    add(settings::maxRange, image.maxRangeM);
    if (image.outside)
        text += fmt::format(" --outside {}", settings::outside.nameOf(*image.outside));
    if (output.colormap)
        text += fmt::format(" --colormap {}", settings::colormap.nameOf(*output.colormap));
    if (output.limits)
        text += fmt::format(" --limits {},{}", output.limits->low, output.limits->high);
    if (image.pose) {
        const glm::dvec3 at = image.pose->position, turn = image.pose->rollPitchYawDeg();
        text +=
            fmt::format(" --pose {},{},{},{:.6f},{:.6f},{:.6f}", at.x, at.y, at.z, turn.x, turn.y, turn.z);
    }
    // As it will read back from JSON, whatever bytes a name held.
    SensorFile file;
    file.exportSettings = text + (image.sensor ? " --sensor " + image.sensorName : "");
    return parseSensor(toJson(file)).exportSettings;
}

} // namespace

Dataset::Dataset(const DatasetOptions& options, const std::vector<std::string>& names,
                 const std::string& content, const std::function<SharedModel()>& fit)
    : m_options(options)
{
    options.output.validate();
    const InputGuard guard(options.inputs);
    for (const std::string& name : names) {
        const bool clashes = lowered(name) == sensorStem;
        guard.check(m_outputs.emplace_back(options.folder /
                                           fmt::format("{}{}.{}", name, clashes ? ".scan" : "",
                                                       settings::format.nameOf(options.output.format))));
    }

    const Path sensorPath = options.folder / (std::string(sensorStem) + ".json");
    const std::string given = describe(options, content);
    const std::optional<SensorFile> earlier =
        std::filesystem::exists(sensorPath) ? std::optional(readSensor(sensorPath)) : std::nullopt;
    if (earlier && earlier->exportSettings.empty())
        throw FileError(
            sensorPath,
            "the data set's sensor model would replace this file; move it, or choose another folder");
    if (options.skipExisting && earlier) {
        if (earlier->exportSettings != given || (options.image.sensor && fit().model != earlier->model)) {
            throw FileError(options.folder,
                            fmt::format("its images were made with other settings or inputs ({}), and this "
                                        "run has ({}); choose another folder",
                                        earlier->exportSettings,
                                        earlier->exportSettings == given ? "another sensor model" : given));
        }
        m_summary.shared = {earlier->model, "those of the run that is resumed"};
    } else {
        if (options.skipExisting && std::any_of(m_outputs.begin(), m_outputs.end(),
                                                [](const Path& p) { return std::filesystem::exists(p); }))
            throw FileError(
                options.folder,
                "it holds images but no sensor.json, so their settings are unknown; choose another folder");
        m_summary.shared = fit();
    }

    prepareFolder(options.folder);
    if (!earlier || earlier->exportSettings != given || earlier->model != model())
        writeText(sensorPath, toJson(SensorFile{model(), given}));
    m_since = std::filesystem::last_write_time(sensorPath);
}

// An image older than sensor.json is left over from other settings, and is made again.
bool Dataset::isDone(const Path& output) const
{
    std::error_code missing;
    return std::filesystem::last_write_time(output, missing) >= m_since && !missing &&
           (m_options.output.format != ImageFormat::Npy || std::filesystem::exists(sidecarOf(output)));
}

void Dataset::add(std::int64_t index, const std::function<RangeImage()>& make, const Progress& progress)
{
    progress.check();
    const bool skip = m_options.skipExisting && isDone(m_outputs[index]);
    std::optional<RangeImage> image;
    std::optional<RoundTripError> error;
    std::string failure;
    std::vector<std::string> notes;
    try {
        if (!skip)
            image = make();
    } catch (const FileError& fault) {
        failure = messageOf(fault);
    }
    if (image) {
        notes = writeImage(m_outputs[index], *image, m_options.output);
        if (image->counts.kept == 0)
            notes.push_back(m_outputs[index].filename().string() +
                            " is empty: it has no valid point in view");
        if (!model().beams.empty() && image->points.size > 0)
            error = roundTripError(*image);
    }

    const std::lock_guard lock(m_mutex);
    m_summary.skipped += skip;
    if (!failure.empty())
        m_summary.failures.push_back(failure);
    if (image) {
        ++m_summary.written;
        m_summary.counts += image->counts;
    }
    for (const std::string& note : notes) {
        if (m_noted.insert(note).second)
            m_summary.shared.notes.push_back(note);
    }
    if (error) {
        const RoundTripError before = m_summary.roundTrip.value_or(RoundTripError());
        m_summary.roundTrip = {before.meanM + (error->meanM - before.meanM) / double(++m_measured),
                               std::max(before.maxM, error->maxM)};
    }
    progress.step("Exporting", double(m_summary.written + m_summary.skipped + std::ssize(m_summary.failures)),
                  double(m_outputs.size()));
}

DatasetSummary Dataset::summary() const
{
    DatasetSummary result = m_summary;
    std::sort(result.failures.begin(), result.failures.end());
    const ImageOptions& given = m_options.image;
    if (result.counts.outside > 0 &&
        !(given.sensor || given.fovUpDeg || given.fovDownDeg || given.minRangeM || given.maxRangeM))
        result.shared.notes.push_back(
            fmt::format("{} points lie outside the view that was fitted to a sample of the scans; --fov-up "
                        "and --fov-down widen it, and --outside clamp keeps them",
                        countText(result.counts.outside)));
    return result;
}

std::string placeName(const Path& file)
{
    const Path folder = std::filesystem::absolute(file).lexically_normal().parent_path();
    return folder.parent_path().filename() / folder.filename();
}

std::vector<std::string> distinctNames(const std::vector<Path>& files)
{
    std::map<std::string, int> stems, copies;
    for (const Path& file : files)
        ++stems[lowered(file.stem().string())];
    std::set<std::string> taken;
    std::vector<std::string> names;
    for (const Path& file : files) {
        const std::string wanted = stems[lowered(file.stem().string())] == 1 ? file.stem() : file.filename();
        std::string name = wanted;
        while (!taken.insert(lowered(name)).second)
            name = fmt::format("{}-{}", wanted, 1 + ++copies[wanted]);
        names.push_back(name);
    }
    return names;
}

} // namespace rl
