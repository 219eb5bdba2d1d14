#include "ui/Saver.h"

#include "core/NoteList.h"
#include "io/images/ImageFile.h"
#include "pipeline/cleaning/CleanFolder.h"
#include "pipeline/dataset/DatasetOptions.h"
#include "pipeline/image/ExportImage.h"
#include "pipeline/live/Corrections.h"
#include "pipeline/scans/SimulatedDrive.h"
#include "ui/Text.h"
#include "ui/figure/Figure.h"

namespace rangeloom {
namespace {

std::string wrote(const Path& path, std::vector<std::string> notes = {})
{
    notes.insert(notes.begin(), "Wrote " + path.string());
    return joined(notes, "\n");
}

InputGuard inputsOf(const LiveRequest& request)
{
    return InputGuard(withSensorFile(request.document->inputs, request.options));
}

// Another document may have taken its place meanwhile, and nothing of that is to be written.
void withRendererOf(FrameWorker& worker, const LiveRequest& request,
                    const std::function<void(FrameRenderer&)>& job)
{
    worker.withRenderer([&](FrameRenderer& renderer) {
        if (renderer.document() != request.document)
            fail("nothing was written, as another cloud was opened meanwhile");
        job(renderer);
    });
}

} // namespace

void Saver::start(const std::function<std::string(const LiveFrame&, const Progress&)>& work, const Then& then)
{
    if (!m_session.frame())
        return;
    LiveFrame frame = *m_session.frame();
    if (m_editor.isOn(frame.request.document))
        frame.request = m_session.request();
    m_session.tasks().start({}, [this, work, then, frame](const Progress& progress) {
        return [this, then, text = qtMessage(work(frame, progress))] {
            emit done(text);
            if (then)
                then();
        };
    });
}

void Saver::exportImage(const Path& path, const ExportOptions& given, SequenceView view)
{
    start([this, path, given, view](const LiveFrame& frame, const Progress& progress) {
        const ImageFormat& format = imageFormatOf(path);
        ExportOptions options = given;
        if (isComparison(view))
            options = checked({.output = given, .format = format.name(), .view = view},
                              frame.request.editedSequence())
                          .output;
        const ImageParts parts = partsToExport(format, options);
        checkImageOutput(path, inputsOf(frame.request));
        HostImage image;
        withRendererOf(m_session.worker(), frame.request,
                       [&](FrameRenderer& renderer) { image = renderer.image(view, parts); });
        progress.check();
        std::vector<std::string> notes = writeImage(path, image, options);
        if (format.holds == ImageFormat::OneChannel)
            notes.insert(notes.begin(), "It holds the channel " + printable(options.channel));
        return wrote(path, notes);
    });
}

void Saver::exportPicture(const Path& path, const FigureOptions& look, SequenceView view)
{
    if (view == SequenceView::Residual) { // which the screen does not show
        constexpr ColourLimits usualResiduals{0, 0.5};
        return exportImage(path, {.colormap = look.imageColours.colormap, .limits = usualResiduals}, view);
    }
    start([this, path, look, view](const LiveFrame& frame, const Progress& progress) {
        checkPictureOutput(path, inputsOf(frame.request));
        std::optional<Stills> stills;
        withRendererOf(m_session.worker(), frame.request,
                       [&](FrameRenderer& renderer) { stills = renderer.stills(renderer.frame().request); });
        progress.check();
        const Band band = view == SequenceView::Scan  ? ScanBand
                          : view == SequenceView::Map ? MapBand
                                                      : DifferenceBand;
        savePng(path, pictureOfImage(stills.value(), band, look));
        return wrote(path);
    });
}

void Saver::exportFigure(const Path& path, const FigureOptions& options)
{
    start([this, path, options](const LiveFrame& frame, const Progress& progress) {
        checkPictureOutput(path, inputsOf(frame.request));
        QImage figure;
        withRendererOf(m_session.worker(), frame.request,
                       [&](FrameRenderer& renderer) { figure = figureOfLastFrame(renderer, options); });
        progress.check();
        savePng(path, figure);
        return wrote(path);
    });
}

void Saver::exportFolder(const Path& input, const Path& output, const DatasetOptions& options,
                         const ReadOptions& reading)
{
    start([=](const LiveFrame& frame, const Progress& progress) {
        constexpr size_t mostNamed = 5;
        const Sequence scans = input.empty()
                                   ? Sequence(frame.request.editedSequence())
                                   : openScans(input, {.reading = reading, .findPoses = false}, progress);
        const DatasetSummary summary = exportDataset(scans, output, options, progress);
        std::vector<std::string> lines{fmt::format("Wrote {} to {}; {} there already, {} failed",
                                                   counted(summary.written, "image"), output.string(),
                                                   summary.skipped, summary.failures.size()),
                                       summary.counts.text()};
        append(lines, summary.notes);
        for (size_t i = 0; i < std::min(mostNamed, summary.failures.size()); ++i)
            lines.push_back(summary.failures[i].message);
        return joined(lines, "\n");
    });
}

void Saver::saveSensor(const Path& path)
{
    start([path](const LiveFrame& frame, const Progress&) {
        InputGuard(frame.request.document->inputs).check(path);
        frame.plan.model.save(path);
        return wrote(path);
    });
}

void Saver::saveScreenshot(const Path& path, const QImage& image)
{
    start([path, image](const LiveFrame& frame, const Progress&) {
        InputGuard(frame.request.document->inputs).check(path);
        savePng(path, image);
        return wrote(path);
    });
}

void Saver::saveMap(const Path& path)
{
    start([path](const LiveFrame& frame, const Progress& progress) {
        return wrote(path, merge(Sequence(frame.request.editedSequence()), path, {}, progress).notes);
    });
}

void Saver::saveDrive(const Path& folder)
{
    start([folder](const LiveFrame& frame, const Progress& progress) {
        rangeloom::saveDrive(frame.request.editedSequence(), folder, progress);
        return wrote(folder);
    });
}

void Saver::savePoints(const Path& path, ChosenPoints chosen, std::int64_t scan, const Then& then)
{
    LiveRequest request = m_session.request();
    request.scan = scan;
    start(
        [=](const LiveFrame&, const Progress& progress) {
            SavedPoints saved = rangeloom::savePoints(request, chosen, path, progress);
            saved.notes.insert(saved.notes.begin(),
                               fmt::format("Wrote {} to {}", counted(saved.count, "point"), path.string()));
            return joined(saved.notes, "\n");
        },
        [=, this] {
            const auto set = chosen == ChosenPoints::Selected ? &Edits::selected : &Edits::hidden;
            if (chosen != ChosenPoints::InClipBox) // which has only some of what is not hidden
                m_editor.noteSaved(request, [&](Edits& saved, const Edits& written) {
                    (saved.*set).set(request.part(), (written.*set).of(request.part()));
                });
            if (then)
                then();
        });
}

void Saver::saveMeasurements(const Path& path, const Then& then)
{
    const LiveRequest request = m_session.request();
    start(
        [=](const LiveFrame&, const Progress&) {
            inputsOf(request).check(path);
            writeText(path, measurementTable(request.edits.measurements, ','));
            return wrote(path);
        },
        [=, this] {
            m_editor.noteSaved(request, [](Edits& saved, const Edits& written) {
                saved.measurements = written.measurements;
            });
            if (then)
                then();
        });
}

void Saver::clean(const CleanThresholds& thresholds)
{
    const LiveRequest& request = m_session.request();
    if (!request.document || !request.document->mapIsOfScans())
        return;
    m_thresholds = thresholds;
    m_session.tasks().start("clean", [this, thresholds, request](const Progress& progress) {
        return [this, document = request.document, cleaned = cleanDocument(request, thresholds, progress)] {
            if (m_editor.isOn(document))
                m_editor.takeCleaning(cleaned);
        };
    });
}

void Saver::saveCleaning(const Path& folder, CleanOutput output, const Then& then)
{
    const LiveRequest request = m_session.request();
    start(
        [=, thresholds = m_thresholds](const LiveFrame&, const Progress& progress) {
            const ScanSource scans = request.editedSequence();
            const CleanFolder results(scans, folder, {.output = output});
            const auto cleaned =
                request.cleaned ? request.cleaned : cleanDocument(request, thresholds, progress);
            results.save(correctedResult(request, *cleaned, progress), progress);
            return fmt::format("Wrote {} to {}", CleanFolder::contents(scans, {.output = output}),
                               folder.string());
        },
        [=, this] {
            m_editor.noteSaved(
                request, [](Edits& saved, const Edits& written) { saved.corrections = written.corrections; });
            if (then)
                then();
        });
}

} // namespace rangeloom
