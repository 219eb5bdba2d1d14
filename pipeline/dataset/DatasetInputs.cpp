#include "pipeline/dataset/DatasetInputs.h"

#include "io/clouds/CloudFile.h"
#include "io/clouds/Labels.h"
#include "io/metadata/Metadata.h"
#include "sensor/FitSensor.h"

#include <random>

namespace rangeloom {
namespace {

std::uint64_t checksumOfText(std::string_view text)
{
    std::uint64_t checksum = 0;
    for (const char c : text)
        checksum = hashBits(checksum, std::uint8_t(c));
    return checksum;
}

std::uint64_t stampOfScan(const ScanSource& scans, std::int64_t index)
{
    if (!scans.files.empty())
        return stampOf(scans.files[index]);
    // Nothing shows whether scans in memory are those of an earlier run, so they always count as changed.
    return hashBits(scans.simulation ? *scans.simulation : std::random_device()(),
                    scans.firstInWhole + index);
}

// "04/velodyne": enough to tell data sets apart, and the same after they are moved.
std::string placeOf(const ScanSource& scans)
{
    if (scans.files.empty())
        return scans.name;
    const Path folder = std::filesystem::absolute(scans.files[0]).lexically_normal().parent_path();
    return folder.parent_path().filename() / folder.filename();
}

ExportSettings describeScans(const ScanSource& scans, const DatasetOptions& options)
{
    if (options.view == SequenceView::Scan && !scans.simulation) {
        ExportSettings settings(fmt::format("the scans in {}:", placeOf(scans)));
        if (scans.reading.binFloats)
            settings.add("bin-floats", std::to_string(*scans.reading.binFloats));
        return scans.reading.labels.empty() ? settings : settings.add("labels");
    }
    constexpr double stepsPerUnit = 1e4; // rounding noise must not change the checksum
    std::uint64_t checksum = 0;
    for (const Pose& pose : scans.poses) {
        for (const double value : pose.rows())
            checksum = hashBits(checksum, std::llround(stepsPerUnit * value));
    }
    ExportSettings settings(
        fmt::format("the scans {} to {} of {}, with poses of checksum {:08x}:", scans.scanNames.front(),
                    scans.scanNames.back(), placeOf(scans), std::uint32_t(checksum)));
    settings.add("view", settings::view.nameOf(options.view));
    if (options.view == SequenceView::Residual)
        settings.add("gap", std::to_string(options.gap));
    return options.map.empty() ? settings : settings.add("map", options.map.filename().string());
}

// The options as they were given. The keys and their order are part of the format rangeloom-sensor.
ExportSettings describe(const ScanSource& scans, const DatasetOptions& options)
{
    const ImageOptions& image = options.image;
    const ExportOptions& output = options.output;
    ExportSettings text = describeScans(scans, options);
    text.add("format", options.format)
        .add("channel", lowered(output.channel))
        .add("rows", settings::rows.nameOf(image.rows));
    const auto addNumber = [&](const char* key, const auto& value) {
        if (value)
            text.add(key, fmt::format("{}", *value));
    };
    addNumber("width", image.width);
    addNumber("height", image.height);
    addNumber("fov-up", image.fovUpDeg);
    addNumber("fov-down", image.fovDownDeg);
    addNumber("min-range", image.minRangeM);
    addNumber("max-range", image.maxRangeM);
    addNumber("empty", output.empty);
    if (image.outside)
        text.add("outside", settings::outside.nameOf(*image.outside));
    if (output.colormap)
        text.add("colormap", settings::colormap.nameOf(*output.colormap));
    if (output.limits)
        text.add("limits", fmt::format("{},{}", output.limits->low, output.limits->high));
    if (image.pose) {
        const Vector3 at = image.pose->position, turn = image.pose->rollPitchYawDeg();
        text.add("pose",
                 fmt::format("{},{},{},{:.6f},{:.6f},{:.6f}", at.x, at.y, at.z, turn.x, turn.y, turn.z));
    }
    return image.sensor ? text.add("sensor", nameOf(*image.sensor)) : text;
}

} // namespace

DatasetInputs::DatasetInputs(const ScanSource& scans, const DatasetOptions& options)
    : m_scans(scans), m_settings(describe(scans.whole(), options)),
      m_settingsChecksum(checksumOfText(m_settings.text()))
{
    std::uint64_t mapStamp = options.map.empty() ? 0 : stampOf(options.map);
    const bool mergesScans = options.map.empty() &&
                             (options.view == SequenceView::Map || options.view == SequenceView::Difference);
    for (std::int64_t i = 0; i < scans.size(); ++i) {
        m_scanStamps.push_back(stampOfScan(scans, i));
        const auto labels =
            scans.files.empty() ? std::nullopt : findLabels(scans.files[i], scans.reading.labels);
        m_otherStamps.push_back(labels ? stampOf(*labels) : 0);
        if (mergesScans)
            mapStamp = hashBits(hashBits(mapStamp, m_scanStamps[i]), m_otherStamps[i]);
    }
    for (std::int64_t i = 0; i < scans.size(); ++i) {
        const std::int64_t earlier = scans.firstInWhole + i - options.gap;
        const bool usesEarlier = options.view == SequenceView::Residual && earlier >= 0;
        m_otherStamps[i] =
            hashBits(m_otherStamps[i], usesEarlier ? stampOfScan(scans.whole(), earlier) : mapStamp);
    }
}

ImageOrigin DatasetInputs::originOf(std::int64_t index, std::uint64_t modelChecksum) const
{
    return {modelChecksum, m_settingsChecksum, m_scanStamps[index], m_otherStamps[index]};
}

std::map<std::string, std::uint64_t> DatasetInputs::scansOfDataSet() const
{
    const ScanSource& whole = m_scans.whole();
    std::map<std::string, std::uint64_t> stamps;
    std::set<Path> folders;
    for (std::int64_t i = 0; i < whole.size(); ++i) {
        stamps[whole.scanNames[i]] = stampOfScan(whole, i);
        if (!whole.files.empty() && std::filesystem::exists(whole.files[i]))
            folders.insert(std::filesystem::absolute(whole.files[i]).parent_path());
    }
    for (const Path& folder : folders) {
        for (const Path& file : cloudsIn(folder))
            stamps.emplace(file.stem(), stampOf(file));
    }
    return stamps;
}

std::uint64_t checksumOf(const SensorModel& model)
{
    return checksumOfText(toJson(SensorFile{model}));
}

} // namespace rangeloom
