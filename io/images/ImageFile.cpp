#include "io/images/ImageFile.h"

#include "core/HoleFilling.h"
#include "core/Settings.h"
#include "io/clouds/CloudFormats.h"
#include "io/files/Folder.h"

namespace rangeloom {
namespace {

// Only the metadata of an earlier image may be replaced: a .json of the same name could be anything.
void checkSidecar(const Path& path)
{
    try {
        if (isThere(path))
            parseImageMetadata(readText(path, limits::headerBytes));
    } catch (const DataError&) {
        throw FileError(path,
                        "the image's metadata would replace this file; move it, or choose another name");
    }
}

HostImage asExported(HostImage image, const ExportOptions& options)
{
    if (options.fill)
        image = withHolesFilled(image);
    if (options.labelMap && options.labelMap->onlyNamesLabels)
        return image;
    if (options.labelMap)
        image = withClasses(image, *options.labelMap);
    // A picture has the colours of labels.
    return options.labelMap && options.colormap ? withLabels(image, *options.labelMap) : image;
}

} // namespace

const ImageFormat& imageFormatOf(const Path& path)
{
    if (const ImageFormat* format = findImageFormat(extensionOf(path)))
        return *format;
    fail<UsageError>("{}: an image's name ends in {}", path.string(), extensionsText(imageFormats()));
}

void checkExport(const ImageFormat& format, const ExportOptions& options)
{
    const bool isRange = lowered(options.channel) == "range";
    const StackOptions stack = stackOptionsOf(options);
    const auto names = [&](const char* channel) {
        return std::ranges::any_of(stack.channels,
                                   [&](const auto& name) { return lowered(name) == channel; });
    };
    if (stack.normalises() && format.holds != ImageFormat::OneChannel)
        fail<UsageError>("ExportOptions::means and ExportOptions::deviations are for a {}",
                         extensionsHolding(ImageFormat::OneChannel));
    if (options.labelMap && format.holds != ImageFormat::AllChannels && !names(labelChannel))
        fail<UsageError>("ExportOptions::labelMap needs the channel label, or a {}",
                         extensionsHolding(ImageFormat::AllChannels));
    if (options.colormap && format.holds != ImageFormat::RangeOrPicture)
        fail<UsageError>("ExportOptions::colormap makes a picture, which needs a {}",
                         extensionsHolding(ImageFormat::RangeOrPicture));
    if (format.holds == ImageFormat::RangeOrPicture && !options.colormap && !isRange)
        fail<UsageError>("a 16-bit {} holds only the range; add ExportOptions::colormap for a picture of {}, "
                         "or write a {}",
                         format.extension, excerpt(options.channel),
                         extensionsHolding(ImageFormat::OneChannel));
    if (options.limits && !(options.colormap && options.limits->low < options.limits->high))
        fail<UsageError>("ExportOptions::limits takes a low value and then a higher one, and needs "
                         "ExportOptions::colormap");
    if (options.empty && format.holds != ImageFormat::OneChannel)
        fail<UsageError>("ExportOptions::empty is for a file of one channel: a {}",
                         extensionsHolding(ImageFormat::OneChannel));
    if (options.empty && names("range") && !stack.normalises() && *options.empty > 0 &&
        std::isfinite(*options.empty))
        fail<UsageError>(
            "ExportOptions::empty must not look like a range: choose 0, a negative number, inf or nan");
    if (options.unitM && (format.holds != ImageFormat::RangeOrPicture || options.colormap))
        fail<UsageError>("ExportOptions::unitM is for the ranges of a 16-bit {}",
                         extensionsHolding(ImageFormat::RangeOrPicture));
    if (options.unitM)
        settings::unit.check(*options.unitM);
}

void requireExportedChannel(const std::vector<Field>& fields, const ExportOptions& options)
{
    for (const std::string& channel : channelsNamed(options.channel, fields)) {
        if (!options.fill || lowered(channel) != fillMaskChannel)
            requireChannel(fields, channel);
    }
    if (options.labelMap && !findField(fields, labelChannel))
        fail("ExportOptions::labelMap needs labels, and the cloud has none; ReadOptions::labels names them");
}

ImageParts partsToExport(const ImageFormat& format, const ExportOptions& options)
{
    const ImageParts parts = partsForChannels(channelsNamed(options.channel));
    return {parts.points || format.needs.points, parts.normals || format.needs.normals,
            parts.pixels || format.needs.pixels};
}

std::vector<Path> filesOfImage(const Path& path)
{
    return imageFormatOf(path).hasSidecar ? std::vector{path, sidecarOf(path)} : std::vector{path};
}

void checkImageOutput(const Path& path, const InputGuard& inputs)
{
    for (const Path& file : filesOfImage(path))
        inputs.check(file);
}

void checkReplaceable(const Path& path)
{
    for (const Path& file : filesOfImage(path))
        OutputFile::checkWritable(file);
    if (imageFormatOf(path).hasSidecar)
        checkSidecar(sidecarOf(path));
}

PendingImage::PendingImage(const Path& path, const HostImage& image, const ExportOptions& options)
    : m_file(path)
{
    const ImageFormat& format = imageFormatOf(path);
    checkExport(format, options);
    const ImageMetadata metadata =
        withFile(path, [&] { return format.write(m_file, asExported(image, options), options, m_notes); });
    if (format.hasSidecar) {
        checkSidecar(sidecarOf(path));
        m_sidecar.emplace(sidecarOf(path)).write(toJson(metadata) + "\n");
    }
}

std::vector<std::string> PendingImage::commit()
{
    if (m_sidecar)
        m_sidecar->commit();
    m_file.commit();
    return m_notes;
}

Table readImagePoints(const Path& path)
{
    const ImageFormat& format = imageFormatOf(path);
    return withFile(path, [&] { return format.read(InputFile(path)); });
}

} // namespace rangeloom
