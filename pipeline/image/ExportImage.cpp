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

} // namespace

ImageReport exportImage(const ImageJob& job, const Progress& progress)
{
    const ImageFormat& format = imageFormatOf(job.output);
    checkExport(format, job.exported);
    checkOptions(job.image);
    const SceneSpec* scene = std::get_if<SceneSpec>(&job.input);
    const ScanSource source =
        scene ? ScanSource{.name = "the generated cloud"} : openScan(std::get<Path>(job.input), job.reading);
    checkOutputs(job, withSensorFile(source.inputs, job.image));

    // A cloud in a file is projected on the CPU in less time than it takes to upload.
    const ChosenBackend chosen = chooseBackend(job.backend, scene ? coreSecondsFor(*scene) : 0);
    Backend& backend = *chosen.backend;
    CloudProjector projector(backend);
    ImageReport report{.inputName = source.name, .backend = backend.name(), .backendReason = chosen.reason};
    Stopwatch watch;
    const auto lap = [&](const char* step) { report.timingsMs.emplace_back(step, watch.lapMs()); };
    const auto onBackend = [&](const char* step, const auto& work) {
        report.timingsMs.emplace_back(step, backend.timeMs(work));
        watch.lapMs();
    };

    if (!scene) {
        const PointCloud cloud = source.read(0, Labels::Read, progress);
        lap("read");
        onBackend("upload", [&] { projector.load(cloud); });
    } else {
        onBackend("generate", [&] { projector.load(*scene, progress); });
    }
    const PointCloud& host = projector.cloud().host();
    withFile(report.inputName, [&] {
        requireExportedChannel(host.fields, job.exported);
        projector.setView(job.image);
    });
    lap("fit");
    if (backend.isCuda()) // the first run also loads the kernels and allocates
        onBackend("warm_up", [&] { projector.project(); });
    onBackend("project", [&] { projector.project(); });
    report.projectMs = report.timingsMs.back().second;

    const bool hasBeams = !projector.plan().model.beams.empty();
    ImageParts parts = partsToExport(format, job.exported);
    parts.points |= hasBeams;
    const HostImage image = projector.download(parts);
    if (hasBeams)
        report.roundTrip = roundTripError(image);
    lap("download");

    progress.check();
    report.inputFormat = host.format;
    report.counts = image.counts;
    report.plan = projector.plan();
    report.plan.notes.insert(report.plan.notes.begin(), host.notes.begin(), host.notes.end());
    append(report.plan.notes, writeImage(job.output, image, job.exported));
    if (!job.saveSensor.empty())
        image.model.save(job.saveSensor);
    lap("write");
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
