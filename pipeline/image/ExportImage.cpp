#include "pipeline/image/ExportImage.h"

#include "core/NoteList.h"
#include "core/Stopwatch.h"
#include "io/calibration/Calibration.h"
#include "io/images/ImageFile.h"
#include "pipeline/image/CloudProjector.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {
namespace {

void checkOutputs(const ImageJob& job, const std::vector<Path>& inputs)
{
    checkSensorOutput(job.saveSensor, inputs, {job.output});
    checkImageOutput(job.output, InputGuard(inputs));
}

// Times the steps of a job. A large file is read during several of them, and that time is taken out of each,
// and given to "read" and "upload".
class StepTimer {
public:
    explicit StepTimer(const LoadedCloud& cloud) : m_cloud(cloud) {}

    // By the host's clock, since the step before.
    void lap(const char* step) { add(step, m_watch.ms()); }

    // By the backend's.
    double onBackend(const char* step, const std::function<void()>& work)
    {
        return add(step, m_cloud.backend().timeMs(work));
    }

    std::vector<std::pair<std::string, double>> timingsMs() const
    {
        auto steps = m_steps;
        for (auto& [step, ms] : steps)
            ms += step == "read" ? m_taken.readMs : step == "upload" ? m_taken.uploadMs : 0;
        return steps;
    }

private:
    double add(const char* step, double ms)
    {
        const LoadedCloud::FileTimes before = std::exchange(m_taken, m_cloud.fileTimes());
        m_watch.lapMs();
        const double onFileMs = m_taken.readMs - before.readMs + m_taken.uploadMs - before.uploadMs;
        return m_steps.emplace_back(step, std::max(0.0, ms - onFileMs)).second;
    }

    const LoadedCloud& m_cloud;
    Stopwatch m_watch;
    LoadedCloud::FileTimes m_taken;
    std::vector<std::pair<std::string, double>> m_steps;
};

} // namespace

ImageReport exportImage(const ImageJob& job, const Progress& progress)
{
    const ImageFormat& format = imageFormatOf(job.output);
    checkExport(format, job.exported);
    checkOptions(job.image);
    job.clip.value_or(ClipBox()).validate();
    const SceneSpec* scene = std::get_if<SceneSpec>(&job.input);
    const ScanSource source =
        scene ? ScanSource{.name = "the generated cloud"} : openScan(std::get<Path>(job.input), job.reading);
    checkOutputs(job, withSensorFile(source.inputs, job.image));

    // A cloud in a file is projected on the CPU in less time than it takes to upload.
    const ChosenBackend chosen = chooseBackend(job.backend, scene ? coreSecondsFor(*scene) : 0);
    Backend& backend = *chosen.backend;
    CloudProjector projector(backend);
    projector.setFilter({.clip = job.clip});
    ImageReport report{.inputName = source.name, .backend = backend.name(), .backendReason = chosen.reason};
    StepTimer timer(projector.cloud());
    if (scene) {
        timer.onBackend("generate", [&] { projector.load(*scene, progress); });
    } else if (const auto file =
                   source.stored ? nullptr : StreamedCloud::open(source.files[0], job.reading)) {
        timer.lap("read");
        timer.onBackend("upload", [&] { projector.load(file, progress); });
    } else {
        const PointCloud cloud = source.read(0, Labels::Read, progress);
        timer.lap("read");
        timer.onBackend("upload", [&] { projector.load(cloud); });
    }
    const PointCloud& host = projector.cloud().host();
    withFile(report.inputName, [&] {
        requireExportedChannel(host.fields, job.exported);
        projector.setView(job.image);
    });
    timer.lap("fit");
    // The first run also loads the kernels and allocates.
    if (backend.isCuda() && !projector.cloud().isStreamed())
        timer.onBackend("warm_up", [&] { projector.project(); });
    report.projectMs = timer.onBackend("project", [&] { projector.project(); });

    const bool hasBeams = !projector.plan().model.beams.empty();
    ImageParts parts = partsToExport(format, job.exported);
    parts.points |= hasBeams;
    const HostImage image = projector.download(parts);
    if (hasBeams)
        report.roundTrip = roundTripError(image);
    timer.lap("download");

    progress.check();
    report.inputFormat = host.format;
    report.counts = image.counts;
    report.plan = projector.plan();
    report.plan.notes.insert(report.plan.notes.begin(), host.notes.begin(), host.notes.end());
    append(report.plan.notes, source.notes);
    append(report.plan.notes, writeImage(job.output, image, job.exported));
    if (!job.saveSensor.empty())
        image.model.save(job.saveSensor);
    timer.lap("write");
    report.timingsMs = timer.timingsMs();
    return report;
}

std::vector<Path> withSensorFile(std::vector<Path> inputs, const ImageOptions& options)
{
    if (options.sensor && isSensorFile(options.sensor->source))
        inputs.emplace_back(options.sensor->source);
    return inputs;
}

void checkSensorOutput(const Path& path, const std::vector<Path>& inputs, const std::vector<Path>& images)
{
    if (path.empty())
        return;
    if (extensionOf(path) != ".json")
        fail<UsageError>("DatasetOptions::saveSensor writes a .json");
    for (const Path& image : images) {
        if (image.stem() == path.stem() && imageFormatOf(image).hasSidecar &&
            isSamePlace(path, sidecarOf(image)))
            fail<UsageError>("DatasetOptions::saveSensor names an image's own metadata file, which serves as "
                             "a sensor model as it is");
    }
    InputGuard(inputs).check(path);
    OutputFile::checkWritable(path);
}

} // namespace rangeloom
