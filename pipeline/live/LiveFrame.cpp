#include "pipeline/live/LiveFrame.h"

#include "core/HostImage.h"

namespace rangeloom {

ScanSource LiveRequest::editedSequence() const
{
    if (!document || !document->sequence)
        fail("no sequence is open");
    const ScanSource& scans = *document->sequence;
    ScanSource edited = edits.poses ? scans.withPoses(editedPoses(scans, edits.poses)) : scans;
    edited.predictions.clear(); // merge and clean know of none
    edited.inputs = document->inputs;
    return edited;
}

DatasetOptions LiveRequest::datasetOptions(SequenceView view) const
{
    DatasetOptions result{
        .image = options, .view = view, .clip = edits.clipsImage ? edits.clip : std::nullopt};
    if (document->comparesScans()) // there the pose is a place in the map, not in each scan
        result.image.pose.reset();
    if (view == SequenceView::Map || view == SequenceView::Difference)
        result.map = document->mapFile;
    return result;
}

std::vector<std::string> imageChannelsOf(const Document& document, const std::vector<Field>& fields)
{
    std::vector<std::string> names = channelNames(fields);
    if (document.classes && document.classes->hasPredictions() &&
        std::ranges::count(names, errorsChannel) == 0)
        names.emplace_back(errorsChannel);
    return names;
}

std::vector<std::string> viewChannelsOf(const std::vector<std::string>& imageChannels)
{
    std::vector<std::string> names{heightChannel, "range", statusChannel};
    std::ranges::copy_if(imageChannels, std::back_inserter(names),
                         [](const std::string& name) { return name == "index" || !isBuiltInChannel(name); });
    return names;
}

std::string usualViewChannel(const Document& document)
{
    if (document.classes && document.classes->hasPredictions())
        return errorsChannel;
    return document.hasColours ? "rgb" : heightChannel;
}

} // namespace rangeloom
