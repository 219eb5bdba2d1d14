// Residual images in memory.
#include "core/Parallel.h"
#include "pipeline/dataset/ScanImager.h"
#include "pipeline/image/SequenceFitter.h"
#include "pipeline/training/BatchSensor.h"

namespace rangeloom {

Residuals residuals(const Sequence& sequence, const std::vector<std::int64_t>& gaps,
                    const ImageOptions& image, const Progress& progress)
{
    const ScanSource& scans = sequence.source();
    const DatasetOptions options =
        checked({.image = image, .view = SequenceView::Residual, .gaps = gaps}, scans);
    const std::optional<FittedSensor> given = sensorWithoutScans(image, Survey::WhereNeeded);
    const FittedSensor sensor = given ? *given : SequenceFitter(scans).fit(image, progress);
    const std::int64_t pixels = sensor.model.pixels(), each = std::ssize(gaps) * pixels;
    requireHostMemory(scans.size() * each * std::int64_t(sizeof(float)));
    Residuals result{sensor.model, std::vector<float>(scans.size() * each)};

    NoteList notes;
    const MergedMap noMap;
    const ImagingJob job{scans, options, sensor, noMap, {}, notes, progress};
    std::atomic<std::int64_t> done = 0;
    parallelEach(scans.size(), [&](std::int64_t scan) {
        progress.step("Comparing", double(done++), double(scans.size()));
        const auto cpu = makeCpuBackend();
        const HostImage compared = ScanImager(*cpu, job).imageOf(scan);
        for (std::int64_t k = 0; k < std::ssize(gaps); ++k)
            std::copy_n(compared.points.fields[k].data<float>(), pixels,
                        &result.values[scan * each + k * pixels]);
    });
    return result;
}

} // namespace rangeloom
