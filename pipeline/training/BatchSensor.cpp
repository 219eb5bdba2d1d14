#include "pipeline/training/BatchSensor.h"

#include "pipeline/image/SequenceFitter.h"
#include "sensor/GivenOptions.h"

namespace rangeloom {

std::optional<FittedSensor> sensorWithoutScans(const ImageOptions& options, Survey survey)
{
    checkOptions(options);
    const std::optional<SensorModel> model = givenModel(options);
    if (!model)
        return std::nullopt;
    const bool isOpen = model->unsettled.widthIsOpen || model->unsettled.otherFrameM != 0;
    if (survey == Survey::Never ? model->layers > 1 || model->slideColumns > 0
                                : isOpen && !model->beams.empty())
        return std::nullopt;
    return FittedSensor{.model = *model, .rowsReason = rowsOfGiven(*model)};
}

FittedSensor sensorForBatch(std::span<const BatchScan> scans, const ImageOptions& options,
                            const Progress& progress)
{
    if (scans.empty())
        fail<UsageError>("there is no scan to fit a sensor to; give an ImageOptions::sensor");
    ImageOptions posed = options;
    posed.pose = scans[0].pose;
    if (!options.sensor &&
        std::ranges::any_of(scans, [&](const BatchScan& scan) { return scan.pose != posed.pose; }))
        fail<UsageError>("scans that are seen from different poses need an ImageOptions::sensor");
    ScanSource source{.name = "the scans", .scanNames = std::vector<std::string>(scans.size(), "a scan")};
    source.readPoints = [scans](std::int64_t index, const Progress&) { return scans[index].cloud().data(); };
    return SequenceFitter(source).fit(posed, progress);
}

} // namespace rangeloom
