#include "pipeline/training/BatchPlanes.h"

#include "core/Text.h"

namespace rangeloom {
namespace {

int pixelsOf(const BatchView& view)
{
    return view.images.height * view.images.width;
}

// Runs the stage for a few images at a time, with `sourceOf(image)` for each.
template <class Value, class SourceOf>
void fillEach(const BatchPlanes& batch, FillPlanes<Value> stage, const SourceOf& sourceOf)
{
    stage.pixels = pixelsOf(batch.out);
    stage.index = batch.out.images.index;
    for (std::int64_t first = 0; first < std::ssize(batch.scans); first += stage.images) {
        stage.images = int(std::min<std::int64_t>(stage.most, std::ssize(batch.scans) - first));
        for (int i = 0; i < stage.images; ++i)
            stage.sources[i] = sourceOf(first + i);
        batch.backend.run(stage);
        stage.index += std::int64_t(stage.images) * stage.pixels;
        stage.planes += stage.images * stage.planeStride;
    }
}

} // namespace

void BatchPlanes::fill(size_t plane) const
{
    const std::int64_t pixels = pixelsOf(out);
    const std::string& channel = request.stack.channels[request.planes[plane].channel];
    const std::string key = lowered(channel);
    FillPlanes<float> stage{.of = ValuesOf::Pixels,
                            .empty = notANumber,
                            .planes = out.data + plane * pixels,
                            .planeStride = out.images.planeStride};
    if (key == "normal") {
        const float* normals = out.images.normals + request.planes[plane].component;
        return fillEach(*this, stage, [&](std::int64_t i) {
            return StridedValues{normals + 3 * i * pixels, 3 * sizeof(float), 'F', sizeof(float)};
        });
    }
    if (key == "index") {
        stage.empty = -1;
        return fillEach(*this, stage,
                        [&](std::int64_t i) { return StridedValues::dense(out.images.index + i * pixels); });
    }
    if (isMaskChannel(scans[0].fields(), channel)) {
        stage.of = ValuesOf::Mask, stage.empty = 0;
        return fillEach(*this, stage, [](std::int64_t) { return StridedValues(); });
    }
    stage.of = ValuesOf::Points;
    if (key == labelChannel && request.map)
        stage.classes = classes, stage.empty = float(request.map->emptyClass());
    else if (scans[0].requireValuesOf(channel).kind != 'F')
        stage.empty = 0;
    fillEach(*this, stage, [&](std::int64_t i) { return scans[i].requireValuesOf(channel); });
}

void BatchPlanes::scale() const
{
    ScalePlanes stage{.planes = int(request.planes.size()), .pixels = pixelsOf(out)};
    std::ranges::transform(request.planes, stage.scales, &Plane::scale);
    for (std::int64_t first = 0; first < std::ssize(scans); first += stage.images) {
        stage.images = int(std::min<std::int64_t>(ScalePlanes::most, std::ssize(scans) - first));
        stage.index = out.images.index + first * stage.pixels;
        stage.data = out.data + first * out.images.planeStride;
        backend.run(stage);
    }
}

void BatchPlanes::fillLabels() const
{
    const FillPlanes<std::int64_t> stage{.of = ValuesOf::Points,
                                         .classes = classes,
                                         .empty = request.labelOfEmptyPixels(),
                                         .planes = out.labels,
                                         .planeStride = pixelsOf(out)};
    fillEach(*this, stage, [&](std::int64_t i) { return scans[i].requireValuesOf(labelChannel); });
}

} // namespace rangeloom
