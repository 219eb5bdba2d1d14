#include "ui/Saver.h"

#include "core/NoteList.h"
#include "io/images/ImageFile.h"
#include "pipeline/cleaning/CleanFolder.h"
#include "pipeline/image/ExportImage.h"
#include "pipeline/live/FrameRenderer.h"
#include "pipeline/scans/SimulatedDrive.h"
#include "ui/Text.h"
#include "ui/dialogs/Choosers.h"

namespace rangeloom {
namespace {

std::string wrote(const Path& path, std::vector<std::string> notes = {})
{
    notes.insert(notes.begin(), "Wrote " + path.string());
    return joined(notes, "\n");
}

} // namespace

void Saver::start(const std::function<std::string(const LiveFrame&, const Progress&)>& work)
{
    if (!m_session.frame())
        return;
    m_session.tasks().start({},
                            [this, work, frame = LiveFrame(*m_session.frame())](const Progress& progress) {
                                return [this, text = qtMessage(work(frame, progress))] { emit done(text); };
                            });
}

void Saver::exportImage(const Path& path, const ExportOptions& options)
{
    start([this, path, options](const LiveFrame& frame, const Progress& progress) {
        const ImageParts parts = partsToExport(imageFormatOf(path), options);
        checkImageOutput(path,
                         InputGuard(withSensorFile(frame.request.document->inputs, frame.request.options)));
        HostImage image;
        m_session.worker().withRenderer([&](FrameRenderer& renderer) { image = renderer.image(parts); });
        progress.check();
        return wrote(path, writeImage(path, image, options));
    });
}

void Saver::exportFolder(const Path& input, const Path& output, const DatasetOptions& options,
                         const ReadOptions& reading)
{
    start([=](const LiveFrame&, const Progress& progress) {
        constexpr size_t mostNamed = 5;
        const DatasetSummary summary = exportDataset(
            openScans(input, {.reading = reading, .findPoses = false}, progress), output, options, progress);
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

void Saver::clean(const CleanThresholds& thresholds)
{
    const LiveRequest& request = m_session.request();
    if (!request.document || !request.document->mapIsOfScans())
        return;
    m_session.tasks().start("clean", [this, thresholds, document = request.document,
                                      scans = request.editedSequence(),
                                      backend = request.backend](const Progress& progress) {
        return [this, document, cleaned = cleanDocument(*document, scans, thresholds, backend, progress)] {
            if (m_session.request().document == document)
                m_session.set(&LiveRequest::cleaned, cleaned);
        };
    });
}

void Saver::saveCleaning(const Path& folder, CleanOutput output)
{
    start([folder, output](const LiveFrame& frame, const Progress& progress) {
        if (!frame.request.cleaned)
            fail("nothing has been cleaned yet");
        CleanFolder(frame.request.editedSequence(), folder, {.output = output})
            .save(frame.request.cleaned->result, progress);
        return fmt::format("Wrote {} to {}",
                           CleanFolder::contents(frame.request.editedSequence(), {.output = output}),
                           folder.string());
    });
}

} // namespace rangeloom
