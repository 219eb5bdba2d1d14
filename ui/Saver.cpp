#include "ui/Saver.h"

#include "io/Metadata.h"
#include "jobs/Batch.h"
#include "jobs/live/LiveScene.h"
#include "jobs/sequence/Drive.h"
#include "ui/Text.h"
#include "ui/dialogs/Choosers.h"

namespace rl {
namespace {

std::string wrote(const Path& path, std::vector<std::string> notes = {})
{
    notes.insert(notes.begin(), "Wrote " + path.string());
    return joined(notes, "\n");
}

const Sequence& sequenceOf(const LiveFrame& frame)
{
    if (!frame.request.subject->sequence)
        fail("no sequence is open");
    return *frame.request.subject->sequence;
}

} // namespace

void Saver::start(const std::function<std::string(const LiveFrame&, const Progress&)>& work)
{
    if (!m_session.frame())
        return;
    m_session.tasks().start({},
                            [this, work, frame = LiveFrame(*m_session.frame())](const Progress& progress) {
                                return [this, text = qt(work(frame, progress))] { emit done(text); };
                            });
}

void Saver::exportImage(const Path& path, const ExportOptions& options)
{
    start([this, path, options](const LiveFrame& frame, const Progress& progress) {
        ExportOptions named = options;
        named.format = imageFormatOf(path);
        InputGuard(frame.request.subject->inputs).check(path);
        RangeImage image;
        m_session.worker().withScene([&](LiveScene& scene) { image = scene.image(named.parts()); });
        progress.check();
        return wrote(path, writeImage(path, image, named));
    });
}

void Saver::exportFolder(const Path& input, const DatasetOptions& options, const ReadOptions& reading)
{
    start([=](const LiveFrame&, const Progress& progress) {
        constexpr size_t mostNamed = 5;
        const DatasetSummary summary =
            exportScans(expandInputs({input}), reading, options, BackendChoice::Auto, progress);
        std::vector<std::string> lines{fmt::format("Wrote {} to {}; {} there already, {} failed",
                                                   counted(summary.written, "image"), options.folder.string(),
                                                   summary.skipped, summary.failures.size()),
                                       summary.counts.text()};
        lines.insert(lines.end(), summary.shared.notes.begin(), summary.shared.notes.end());
        std::copy_n(summary.failures.begin(), std::min(mostNamed, summary.failures.size()),
                    std::back_inserter(lines));
        return joined(lines, "\n");
    });
}

void Saver::saveSensor(const Path& path)
{
    start([path](const LiveFrame& frame, const Progress&) {
        InputGuard(frame.request.subject->inputs).check(path);
        writeText(path, toJson(SensorFile{frame.plan.model}));
        return wrote(path);
    });
}

void Saver::saveScreenshot(const Path& path, const QImage& image)
{
    start([path, image](const LiveFrame& frame, const Progress&) {
        InputGuard(frame.request.subject->inputs).check(path);
        savePng(path, image);
        return wrote(path);
    });
}

void Saver::saveMap(const Path& path)
{
    start([path](const LiveFrame& frame, const Progress& progress) {
        return wrote(path, mergeSequence(sequenceOf(frame), path, 0, *makeCpuBackend(), progress).notes);
    });
}

void Saver::saveDrive(const Path& folder)
{
    start([folder](const LiveFrame& frame, const Progress& progress) {
        rl::saveDrive(sequenceOf(frame), folder, progress);
        return wrote(folder);
    });
}

void Saver::clean(const CleanThresholds& thresholds)
{
    const LiveRequest& request = m_session.request();
    if (!request.subject || !request.subject->mapIsOfScans())
        return;
    m_session.tasks().start("clean", [this, thresholds, subject = request.subject,
                                      backend = request.backend](const Progress& progress) {
        return [this, subject, cleaned = cleanSubject(*subject, thresholds, backend, progress)] {
            if (m_session.request().subject == subject)
                m_session.set(&LiveRequest::cleaned, cleaned);
        };
    });
}

void Saver::saveCleaning(const Path& folder)
{
    start([folder](const LiveFrame& frame, const Progress& progress) {
        if (!frame.request.cleaned)
            fail("nothing has been cleaned yet");
        rl::saveCleaning(sequenceOf(frame), frame.request.cleaned->cleaning, folder, progress);
        return "Wrote static.pcd, dynamic.pcd and labels/ to " + folder.string();
    });
}

} // namespace rl
