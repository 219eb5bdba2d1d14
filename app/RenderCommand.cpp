#include "app/Arguments.h"
#include "app/Console.h"
#include "io/files/Folder.h"
#include "pipeline/image/ExportImage.h"
#include "pipeline/scans/OpenStored.h"
#include "ui/Startup.h"
#include "ui/figure/Figure.h"

namespace rangeloom {
namespace {

DocumentPtr documentOf(const Arguments& arguments, const Progress& progress)
{
    if (arguments.scene)
        return sceneDocument(*arguments.scene);
    const Source source = sourceOf(arguments);
    const bool isRecorded = !source.drive && isRecording(source.path);
    return openDocument(
        source, isRecorded ? std::make_shared<Recording>(std::vector{source.path}, progress) : nullptr,
        progress);
}

std::optional<std::string> findChannel(const std::vector<std::string>& channels, const std::string& name)
{
    const auto exact = std::ranges::find(channels, name);
    const auto found = exact != channels.end() ? exact : std::ranges::find(channels, lowered(name), lowered);
    return found == channels.end() ? std::nullopt : std::optional(*found);
}

std::string requiredChannel(const std::vector<std::string>& channels, const std::string& name)
{
    if (const std::optional<std::string> found = findChannel(channels, name))
        return *found;
    fail("there is no channel {}; choose one of {}", excerpt(name), joined(channels, "; "));
}

int classNamed(const Document& document, const std::string& name)
{
    if (!document.classes)
        fail("it has no labels, so it has no class {}", excerpt(name));
    std::vector<std::string> names;
    for (const auto* list : {&document.classes->evaluation().classes, &document.classes->ignored()}) {
        for (const ClassIou& each : *list) {
            if (parseNumber<int>(name) == each.label || lowered(name) == lowered(each.name))
                return each.label;
            names.push_back(each.name);
        }
    }
    fail("there is no class {}; choose among {}", excerpt(name), joined(names));
}

// All but the channels, which depend on the cloud's fields.
LiveRequest requestOf(const Arguments& arguments, const DocumentPtr& document)
{
    const RenderArguments& render = arguments.render;
    if (render.scan && !document->sequence)
        fail<UsageError>("--scan picks one of a sequence, and this is one cloud");
    if (render.scan)
        document->sequence->checkIndex(*render.scan);
    if (render.examinedClass && arguments.predictions.empty())
        fail<UsageError>("--errors-of goes with --predictions");
    LiveRequest request{.document = document,
                        .backend = arguments.backend,
                        .options = arguments.image,
                        .scan = render.scan.value_or(0),
                        .layer = render.layer - 1};
    request.edits = {.clip = arguments.clip,
                     .clipsImage = render.clipsImage || render.figure.views == FigureViews::Image,
                     .measurements = render.measurements};
    for (const std::string& name : render.hiddenClasses)
        request.edits.hiddenClasses.insert(classNamed(*document, name));
    if (render.examinedClass)
        request.examinedClass = classNamed(*document, *render.examinedClass);
    return request;
}

// What is not given for the range image follows the 3D view.
void chooseColours(const RenderArguments& render, const LiveFrame& frame, LiveRequest& request,
                   FigureOptions& figure)
{
    const std::string wanted = render.viewChannel.value_or(usualViewChannel(*request.document));
    const std::optional<std::string> ofImage =
        render.viewChannel || wanted == errorsChannel ? findChannel(frame.channels, wanted) : std::nullopt;
    if (figure.views != FigureViews::Image || !ofImage)
        request.viewChannel = requiredChannel(viewChannelsOf(frame.channels), wanted);
    else
        request.viewChannel = *ofImage;
    request.imageChannel = render.imageChannel ? requiredChannel(frame.channels, *render.imageChannel)
                                               : ofImage.value_or("range");
    figure.imageColours.colormap = render.imageColormap.value_or(figure.viewColours.colormap);
    const bool followsLimits =
        request.imageChannel == request.viewChannel || figure.views == FigureViews::Image;
    if (!figure.imageColours.limits && !render.imageChannel && followsLimits)
        figure.imageColours.limits = figure.viewColours.limits;
}

// view.png gives view_000000.png and so on; a folder gets 000000.png.
std::vector<Path> outputsOf(const Arguments& arguments, const Document& document)
{
    const Path& output = arguments.output;
    if (!document.sequence || arguments.render.scan)
        return {output};
    const bool isOfFolder = isFolder(output) || !output.has_extension();
    if (isOfFolder)
        prepareFolder(output);
    std::vector<Path> paths;
    for (std::int64_t i = 0; i < document.sequence->size(); ++i) {
        const std::string number = numberedName(document.sequence->firstInWhole + i);
        paths.push_back(isOfFolder ? output / (number + ".png")
                                   : output.parent_path() / (output.stem().string() + "_" + number +
                                                             output.extension().string()));
    }
    return paths;
}

void checkRenderArguments(const Arguments& arguments)
{
    const FigureOptions& figure = arguments.render.figure;
    Figure::check(figure);
    for (const auto& limits : {figure.viewColours.limits, figure.imageColours.limits}) {
        if (limits && !(limits->low < limits->high))
            fail<UsageError>("the limits of a colour map are a low value and then a higher one");
    }
    if (arguments.render.clipsImage && !arguments.clip)
        fail<UsageError>("--clip-image goes with --clip");
    if (arguments.output.has_extension() && !isFolder(arguments.output))
        checkPictureOutput(arguments.output, InputGuard({})); // before a long load
}

} // namespace

void runRender(const Arguments& arguments)
{
    checkRenderArguments(arguments);
    const Progress progress = consoleProgress();
    const auto application = startWithoutDisplay();
    const DocumentPtr document = documentOf(arguments, progress);
    LiveRequest request = requestOf(arguments, document);
    const std::vector<Path> outputs = outputsOf(arguments, *document);
    const InputGuard inputs(withSensorFile(document->inputs, arguments.image));
    for (const Path& output : outputs)
        checkPictureOutput(output, inputs);

    constexpr double coreSecondsPerPoint = 6e-9; // for both pictures
    const double coreSeconds =
        document->scene ? coreSecondsFor(*document->scene)
                        : coreSecondsPerPoint * double(document->map.cloud.size) * double(outputs.size());
    FrameRenderer renderer(chooseBackend(arguments.backend, coreSeconds).backend, document, progress);
    const LiveFrame first = renderer.stills(request).frame;
    if (request.layer >= first.plan.model.layers)
        fail<UsageError>("there is no layer {} in an image of {}; --layers asks for more", request.layer + 1,
                         counted(first.plan.model.layers, "layer"));
    std::vector<std::string> notes = document->notes;
    append(notes, first.plan.notes);
    printNotes(notes);
    FigureOptions options = arguments.render.figure;
    chooseColours(arguments.render, first, request, options);
    Figure figure(options, first);
    bool showsPoints = false;
    for (std::int64_t i = 0; i < std::ssize(outputs); ++i) {
        progress.step("Rendering", double(i), double(outputs.size()));
        if (i > 0)
            figure.shiftCamera(document->travelBetween(i - 1, i));
        request.scan = arguments.render.scan.value_or(i);
        const Stills stills = renderer.stills(figure.requestLike(request));
        showsPoints = showsPoints ||
                      std::ranges::any_of(options.views == FigureViews::Image ? stills.image : stills.view,
                                          [](const Texel& texel) { return texel.range >= 0; });
        savePng(outputs[i], figure.draw(stills));
    }
    if (!showsPoints)
        printNote(notes.emplace_back(
            "no point is in sight: each is out of the view, clipped or of a hidden class"));

    if (arguments.json) {
        return printJson({{"written", outputs.size()},
                          {"width", options.width},
                          {"height", options.height},
                          {"backend", renderer.backend()->name()},
                          {"notes", notesJson(notes)},
                          {"output", outputs[0].string()}});
    }
    printLine(outputs.size() == 1
                  ? fmt::format("wrote {}, {}x{}", outputs[0].string(), options.width, options.height)
                  : fmt::format("wrote {} frames of {}x{}, {} to {}", countText(std::ssize(outputs)),
                                options.width, options.height, outputs.front().string(),
                                outputs.back().filename().string()));
}

} // namespace rangeloom
