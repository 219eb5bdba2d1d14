#include "pipeline/dataset/DatasetInputs.h"

#include "core/Clipping.h"
#include "io/files/Folder.h"
#include "io/files/InputFile.h"
#include "io/metadata/Metadata.h"
#include "pipeline/dataset/ScanImager.h"
#include "pipeline/poses/PoseReading.h"
#include "pipeline/scans/ScanFolder.h"

#include <fmt/ranges.h>

namespace rangeloom {
namespace {

std::uint64_t identityOfScan(const ScanSource& scans, std::int64_t index)
{
    return hashBits(scans.identity, scans.stored ? scans.numbers[index] : scans.firstInWhole + index);
}

std::uint64_t stampOfScan(const ScanSource& scans, std::int64_t index)
{
    return scans.files.empty() ? identityOfScan(scans, index) : stampOf(scans.files[index]);
}

std::uint64_t fingerprintOfScan(const ScanSource& scans, std::int64_t index)
{
    return scans.files.empty() ? identityOfScan(scans, index) : fingerprintOf(scans.files[index]);
}

bool mergesScans(const DatasetOptions& options)
{
    return options.map.empty() && needsMap(options.view);
}

// The scans whose poses an image can depend on.
const ScanSource& posedScans(const ScanSource& scans, const DatasetOptions& options)
{
    return mergesScans(options) ? scans : scans.whole();
}

std::uint64_t checksumOf(const std::vector<Pose>& poses)
{
    constexpr double stepsPerUnit = 1e4; // rounding noise must not change the checksum
    std::uint64_t checksum = 0;
    for (const Pose& pose : poses) {
        for (const double value : pose.rows())
            checksum = hashBits(checksum, std::llround(stepsPerUnit * value));
    }
    return checksum;
}

std::uint64_t checksumOf(const LabelMap& map)
{
    std::uint64_t checksum = 0;
    for (const auto* pairs : {&map.classOfLabel, &map.labelOfClass}) {
        for (const auto& [key, value] : *pairs)
            checksum = hashBits(hashBits(checksum, key), value);
    }
    return checksum;
}

// "04/velodyne": enough to tell data sets apart, and the same after they are moved.
std::string placeOf(const ScanSource& scans)
{
    if (scans.stored) {
        const Path file = std::filesystem::absolute(scans.stored->files[0]).lexically_normal();
        return (file.parent_path().filename() / file.filename()).string() + scans.stored->topic;
    }
    if (scans.files.empty())
        return scans.name;
    const Path folder = std::filesystem::absolute(scans.files[0]).lexically_normal().parent_path();
    return folder.parent_path().filename() / folder.filename();
}

ExportSettings describeScans(const ScanSource& scans, const DatasetOptions& options)
{
    if (options.view == SequenceView::Scan && !scans.isSimulated) {
        ExportSettings settings(fmt::format("the scans in {}:", placeOf(scans)));
        if (scans.reading.binFloats)
            settings.add("bin-floats", std::to_string(*scans.reading.binFloats));
        return scans.reading.labels.empty() ? settings : settings.add("labels");
    }
    ExportSettings settings(
        fmt::format("the scans {} to {} of {}, with poses of checksum {:08x}:", scans.scanNames.front(),
                    scans.scanNames.back(), placeOf(scans), std::uint32_t(checksumOf(scans.poses))));
    settings.add("view", settings::view.nameOf(options.view));
    if (options.view == SequenceView::Residual)
        settings.add("gap", fmt::format("{}", fmt::join(options.gaps, ",")));
    return options.map.empty() ? settings : settings.add("map", options.map.filename().string());
}

// The options as they were given. The keys and their order are part of the format rangeloom-sensor.
ExportSettings describe(const ScanSource& scans, const DatasetOptions& options)
{
    // Binding every member makes a new option a compile error here.
    const auto& [width, height, fovUp, fovDown, minRange, maxRange, outside, rows, sensor, pose, fovLeft,
                 fovRight, layers, lossless] = options.image;
    const auto& [channel, colormap, limits, empty, unit, fill, means, deviations, labelMap] = options.output;
    ExportSettings text = describeScans(scans, options);
    text.add("format", options.format)
        .add("channel", lowered(channel))
        .add("rows", settings::rows.nameOf(rows));
    const auto addNumber = [&](const char* key, const auto& value) {
        if (value)
            text.add(key, fmt::format("{}", *value));
    };
    addNumber("width", width);
    addNumber("height", height);
    addNumber("fov-up", fovUp);
    addNumber("fov-down", fovDown);
    addNumber("min-range", minRange);
    addNumber("max-range", maxRange);
    addNumber("empty", empty);
    addNumber("fov-left", fovLeft);
    addNumber("fov-right", fovRight);
    addNumber("layers", layers);
    addNumber("unit", unit);
    if (scans.placesInWorld)
        text.add("in-world");
    if (scans.deskews)
        text.add("deskew");
    if (const auto& box = scans.carrier)
        text.add("carrier", fmt::format("{},{},{},{},{},{}", box->low.x, box->low.y, box->low.z, box->high.x,
                                        box->high.y, box->high.z));
    if (options.clip)
        text.add("clip", clipText(*options.clip));
    if (lossless)
        text.add("lossless");
    if (fill)
        text.add("fill");
    if (!means.empty())
        text.add("mean", fmt::format("{}", fmt::join(means, ",")));
    if (!deviations.empty())
        text.add("std", fmt::format("{}", fmt::join(deviations, ",")));
    if (labelMap)
        text.add("label-map", fmt::format("{:08x}", std::uint32_t(checksumOf(*labelMap))));
    if (labelMap && colormap && !labelMap->colours.empty())
        text.add("colours",
                 fmt::format("{:08x}", std::uint32_t(checksumOfText(fmt::format("{}", labelMap->colours)))));
    if (outside)
        text.add("outside", settings::outside.nameOf(*outside));
    if (colormap)
        text.add("colormap", settings::colormap.nameOf(*colormap));
    if (limits)
        text.add("limits", fmt::format("{},{}", limits->low, limits->high));
    if (pose) {
        const Vector3 at = pose->position, turn = pose->rollPitchYawDeg();
        text.add("pose",
                 fmt::format("{},{},{},{:.6f},{:.6f},{:.6f}", at.x, at.y, at.z, turn.x, turn.y, turn.z));
    }
    return sensor ? text.add("sensor", nameOf(*sensor)) : text;
}

} // namespace

ExportSettings exportSettingsOf(const ScanSource& scans, const DatasetOptions& options)
{
    return describe(posedScans(scans, options), options);
}

DatasetInputs::DatasetInputs(const ScanSource& scans, const DatasetOptions& options)
    : m_scans(scans), m_settings(exportSettingsOf(scans, options)),
      m_optionsChecksum(checksumOfText(m_settings.options())),
      m_posesChecksum(scans.deskews                        ? checksumOf(scans.trajectory->poses())
                      : options.view == SequenceView::Scan ? 0
                                                           : checksumOf(posedScans(scans, options).poses))
{
    std::uint64_t mapStamp = options.map.empty() ? 0 : stampOf(options.map), sharedFilesStamp = 0;
    for (const Path& file : scans.stored ? scans.stored->files : std::vector<Path>())
        sharedFilesStamp = hashBits(sharedFilesStamp, stampOf(file));
    for (std::int64_t i = 0; i < scans.size(); ++i) {
        const std::optional<Path> labels = scans.labelsOf(i);
        m_stamps.push_back(hashBits(stampOfScan(scans, i) + sharedFilesStamp, labels ? stampOf(*labels) : 0));
        if (mergesScans(options))
            mapStamp = hashBits(mapStamp, m_stamps[i]);
    }
    for (std::int64_t i = 0; i < scans.size(); ++i) {
        for (const std::int64_t gap : options.gaps) {
            const std::int64_t earlier = scans.firstInWhole + i - gap;
            const bool usesEarlier = options.view == SequenceView::Residual && earlier >= 0;
            m_stamps[i] = hashBits(m_stamps[i], usesEarlier ? stampOfScan(scans.whole(), earlier) : mapStamp);
        }
    }
}

std::string DatasetInputs::place() const
{
    return placeOf(m_scans.whole());
}

ImageOrigin DatasetInputs::commonOrigin(const SensorModel& model) const
{
    return {checksumOfText(toJson(SensorFile{model})), m_optionsChecksum, m_posesChecksum};
}

std::uint64_t DatasetInputs::fingerprint(std::int64_t index) const
{
    return fingerprintOfScan(m_scans, index);
}

std::map<std::string, std::uint64_t> DatasetInputs::scansOfDataSet() const
{
    const ScanSource& whole = m_scans.whole();
    std::map<std::string, std::uint64_t> fingerprints;
    std::set<Path> folders;
    for (std::int64_t i = 0; i < whole.size(); ++i) {
        fingerprints[whole.scanNames[i]] = fingerprintOfScan(whole, i);
        if (!whole.files.empty() && isThere(whole.files[i]))
            folders.insert(std::filesystem::absolute(whole.files[i]).parent_path());
    }
    for (const Path& folder : folders) {
        for (const Path& file : scansIn(folder, {}).files) {
            if (!fingerprints.contains(file.stem()))
                fingerprints[file.stem()] = fingerprintOf(file);
        }
    }
    return fingerprints;
}

} // namespace rangeloom
