#include "ui/figure/RenderOptions.h"

#include "core/Clipping.h"
#include "io/files/Folder.h"

#include <fmt/ranges.h>

namespace rangeloom {
namespace {

std::string shellWord(const std::string& text)
{
    const auto isPlain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) ||
               std::string_view("+,-./:_").find(c) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain))
        return text;
    std::string word = "'";
    for (const char c : text)
        word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + "'";
}

std::string pointText(const glm::dvec3& point)
{
    return fmt::format("{:.4f},{:.4f},{:.4f}", point.x, point.y, point.z);
}

class OptionList {
public:
    explicit OptionList(const FlagFor& flagFor) : m_flagFor(flagFor) {}

    void flag(std::string_view name, bool isGiven)
    {
        if (isGiven)
            m_words.push_back(m_flagFor(name));
    }

    template <class T>
    void add(std::string_view name, const T& value)
    {
        m_words.push_back(m_flagFor(name));
        m_words.push_back(shellWord(fmt::format("{}", value)));
    }

    template <class T>
    void add(std::string_view name, const std::optional<T>& value)
    {
        if (value)
            add(name, *value);
    }

    void add(std::string_view name, const Path& path)
    {
        if (!path.empty())
            add(name, (isThere(path) ? std::filesystem::absolute(path) : path).string()); // or it is a topic
    }

    void add(std::string_view name, const Pose& pose)
    {
        add(name, pointText(positionOf(pose)) + "," + pointText(toGlm(pose.rollPitchYawDeg())));
    }

    void add(std::string_view name, const ColourLimits& limits)
    {
        add(name, fmt::format("{},{}", limits.low, limits.high));
    }

    void add(std::string_view name, const ClipBox& box)
    {
        ClipBox slab;
        slab.low.z = box.low.z;
        slab.high.z = box.high.z;
        add(name, box == slab ? fmt::format("{},{}", box.low.z, box.high.z) : clipText(box));
    }

    template <class Enum, size_t Count>
    void addUnless(const Choice<Enum, Count>& choice, Enum value, Enum usual)
    {
        if (value != usual)
            add(choice.name, choice.nameOf(value));
    }

    std::string text() const { return joined(m_words, " "); }

private:
    const FlagFor& m_flagFor;
    std::vector<std::string> m_words;
};

void addImageOptions(OptionList& list, const ImageOptions& options)
{
    // Binding every member makes a new option a compile error here.
    const auto& [width, height, fovUp, fovDown, minRange, maxRange, outside, rows, sensor, pose, fovLeft,
                 fovRight, layers, lossless] = options;
    if (sensor && !sensor->source.empty())
        list.add("ImageOptions::sensor", sensor->source);
    list.add(settings::width.name, width);
    list.add(settings::height.name, height);
    list.add(settings::fovUp.name, fovUp);
    list.add(settings::fovDown.name, fovDown);
    list.add(settings::fovLeft.name, fovLeft);
    list.add(settings::fovRight.name, fovRight);
    list.add(settings::minRange.name, minRange);
    list.add(settings::maxRange.name, maxRange);
    list.add(settings::layers.name, layers);
    list.addUnless(settings::rows, rows, Rows::Auto);
    list.flag("ImageOptions::lossless", lossless);
    if (outside)
        list.add(settings::outside.name, settings::outside.nameOf(*outside));
    list.add("ImageOptions::pose", pose);
}

void addSource(OptionList& list, const Source& source)
{
    const auto& [poses, poseFrame, reading, findPoses, extrinsic, trustPoses, deskew, carrier] =
        source.options;
    list.add(settings::binFloats.name, reading.binFloats);
    if (!reading.topic.empty())
        list.add("ReadOptions::topic", reading.topic);
    list.add("ScanOptions::poses", poses);
    list.addUnless(settings::poseFrame, poseFrame, PoseFrame::Auto);
    list.add("ScanOptions::extrinsic", extrinsic);
    list.flag("ScanOptions::trustPoses", trustPoses);
    list.flag("ScanOptions::deskew", deskew);
    if (carrier)
        list.add("ScanOptions::carrier",
                 pointText(toGlm(carrier->low)) + "," + pointText(toGlm(carrier->high)));
    if (const auto& frames = source.frames)
        list.add("Sequence::frames",
                 fmt::format("{}:{}", frames->first,
                             frames->second == INT64_MAX ? "" : std::to_string(frames->second)));
    list.add("DatasetOptions::map", source.map);
    list.add("ReadOptions::labels", reading.labels);
    list.add("Source::predictions", source.predictions);
    list.add("ExportOptions::labelMap", source.labelMap);
}

void addFigure(OptionList& list, const FigureOptions& figure)
{
    const FigureOptions usual;
    if (const auto& camera = figure.camera)
        list.add("FigureOptions::camera", fmt::format("{},{:.3f},{:.3f},{:.6g}", pointText(camera->target),
                                                      camera->yawDeg, camera->pitchDeg, camera->distanceM));
    list.addUnless(settings::figureViews, figure.views, usual.views);
    list.add(settings::figureSide.name, fmt::format("{}x{}", figure.width, figure.height));
    list.addUnless(settings::background, figure.background, usual.background);
    std::vector<std::string> without;
    for (const Decoration decoration : usual.decorations) {
        if (!figure.has(decoration))
            without.emplace_back(settings::decoration.nameOf(decoration));
    }
    if (!without.empty())
        list.add(settings::decoration.name, joined(without, ","));
    list.add(settings::figurePoint.name, figure.pointPx);
    list.flag("FigureOptions::isFlat", figure.isFlat);
}

void addViewColours(OptionList& list, const LiveFrame& frame, const FigureOptions& figure)
{
    list.add("ExportOptions::channel", frame.viewLegend.channel);
    if (!frame.viewLegend.ownColours) {
        list.addUnless(settings::colormap, figure.viewColours.colormap, Colormap::Turbo);
        list.add("ExportOptions::limits", figure.viewColours.limits);
    }
}

void addImageColours(OptionList& list, const LiveFrame& frame, const FigureOptions& figure)
{
    list.add("LiveRequest::imageChannel", frame.imageLegend.channel);
    list.add("FigureOptions::imageColormap", settings::colormap.nameOf(figure.imageColours.colormap));
    list.add("FigureOptions::imageLimits", figure.imageColours.limits);
    if (figure.imagePart != FigureOptions().imagePart)
        list.add("FigureOptions::imagePart", fmt::format("{:.6f}", fmt::join(figure.imagePart, ",")));
    if (frame.bands > 1)
        list.add(settings::differenceLimit.name, figure.differenceLimitM);
    if (frame.layer > 0)
        list.add(settings::shownLayer.name, frame.layer + 1);
}

} // namespace

std::string clipOptionText(const ClipBox& box, const FlagFor& flagFor)
{
    OptionList list(flagFor);
    list.add("ClipBox", box);
    return list.text();
}

std::string renderOptionsText(const LiveFrame& frame, const Source& source, const FigureOptions& figure,
                              const FlagFor& flagFor)
{
    const LiveRequest& request = frame.request;
    const Edits& edits = request.edits;
    const bool showsImage = figure.views != FigureViews::Cloud;
    OptionList list(flagFor);
    addFigure(list, figure);
    if (request.document->sequence)
        list.add("LiveRequest::scan", request.scan);
    addViewColours(list, frame, figure);
    if (showsImage)
        addImageColours(list, frame, figure);
    addImageOptions(list, request.options);
    if (figure.views != FigureViews::Image || edits.clipsImage)
        list.add("ClipBox", edits.clip);
    list.flag("Edits::clipsImage", edits.clip && edits.clipsImage);
    for (const Measurement& each : edits.measurements)
        list.add("Edits::measurements", pointText(each.from) + "," + pointText(each.to));
    addSource(list, source);
    list.add("LiveRequest::examinedClass", request.examinedClass);
    if (!edits.hiddenClasses.empty())
        list.add("Edits::hiddenClasses", fmt::format("{}", fmt::join(edits.hiddenClasses, ",")));
    return list.text();
}

} // namespace rangeloom
