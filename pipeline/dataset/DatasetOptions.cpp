#include "pipeline/dataset/DatasetOptions.h"

#include "io/clouds/CloudFormats.h"
#include "io/images/ImageFile.h"
#include "sensor/GivenOptions.h"

namespace rangeloom {
namespace {

// The default channel, the range, stands for the comparison. A list names it among the scan's own channels.
std::string channelsWithComparison(const DatasetOptions& options, const ImageFormat& format)
{
    const std::string name = settings::view.nameOf(options.view);
    std::vector<std::string> channels = channelsNamed(lowered(options.output.channel));
    if (channels == std::vector<std::string>{"range"})
        channels = {name};
    const auto own = std::ranges::find(channels, name);
    if (format.holds == ImageFormat::AllChannels || own == channels.end())
        fail<UsageError>("a {0} is one channel of its own: write it as {1}, alone or in a list such as "
                         "'range,{0}', or as {2} with ExportOptions::colormap",
                         name, extensionsHolding(ImageFormat::OneChannel),
                         extensionsHolding(ImageFormat::RangeOrPicture));
    checkComparable(overridden(options.image.sensor.value_or(SensorModel()), options.image));
    if (options.output.fill)
        fail<UsageError>("ExportOptions::fill invents ranges, and does not go with a {}", name);
    *own = joined(comparisonChannels(options), ",");
    return joined(channels, ",");
}

} // namespace

bool isComparison(SequenceView view)
{
    return view == SequenceView::Difference || view == SequenceView::Residual;
}

bool needsMap(SequenceView view)
{
    return view == SequenceView::Map || view == SequenceView::Difference;
}

void checkGaps(const std::vector<std::int64_t>& gaps)
{
    if (gaps.empty() || gaps.size() > limits::stackPlanes ||
        std::set(gaps.begin(), gaps.end()).size() < gaps.size())
        fail<UsageError>("DatasetOptions::gaps takes from 1 to {} different numbers", limits::stackPlanes);
    for (const std::int64_t gap : gaps)
        settings::gap.check(double(gap));
}

std::vector<std::string> comparisonChannels(const DatasetOptions& options)
{
    if (!isComparison(options.view))
        return {};
    if (options.view == SequenceView::Difference || options.gaps.size() == 1)
        return {settings::view.nameOf(options.view)};
    std::vector<std::string> names(options.gaps.size());
    std::ranges::transform(options.gaps, names.begin(),
                           [](std::int64_t gap) { return fmt::format("residual_{}", gap); });
    return names;
}

DatasetOptions checked(DatasetOptions options, const ScanSource& scans)
{
    const ImageFormat* format = findImageFormat(options.format);
    if (!format)
        fail<UsageError>("DatasetOptions::format takes {}, not {}", extensionsText(imageFormats()),
                         excerpt(options.format));
    options.format = format->name();
    checkOptions(options.image);
    checkGaps(options.gaps);
    if (options.gaps != DatasetOptions().gaps && options.view != SequenceView::Residual)
        fail<UsageError>("DatasetOptions::gaps goes with SequenceView::Residual");
    options.shard.validate();
    options.clip.value_or(ClipBox()).validate();
    if (!options.map.empty() && !needsMap(options.view))
        fail<UsageError>("DatasetOptions::map goes with SequenceView::Map or SequenceView::Difference");
    if (options.view == SequenceView::Difference && options.map.empty() && scans.size() == 1)
        fail<UsageError>(
            "SequenceView::Difference compares a scan with the map of the others, and there is only one; "
            "take more scans, or name a map with DatasetOptions::map");
    if (scans.hasOnlyPoses && (options.view != SequenceView::Map || options.map.empty()))
        fail<UsageError>("poses without scans need SequenceView::Map and DatasetOptions::map");
    if (options.view != SequenceView::Scan) {
        if (options.image.pose && scans.hasOnlyPoses)
            fail<UsageError>(
                "ScanOptions::poses and ImageOptions::pose both say where the sensor stands; give one");
        if (options.image.pose)
            fail<UsageError>("DatasetOptions::view stands the sensor at the sequence's poses, so it does not "
                             "go with ImageOptions::pose");
        if (options.image.lossless)
            fail<UsageError>("ImageOptions::lossless is for the scans' own images, and does not go with {}",
                             scans.hasOnlyPoses ? "the views of a map" : "DatasetOptions::view");
        scans.requireSettledPoses();
    }
    if (isComparison(options.view))
        options.output.channel = channelsWithComparison(options, *format);
    checkExport(*format, options.output);
    return options;
}

} // namespace rangeloom
