// The planes of a network's input that the projection does not write itself, and their normalisation.
#pragma once

#include "core/ClassTable.h"
#include "core/Limits.h"
#include "core/PlaneScale.h"
#include "gpu/runtime/StageTypes.h"
#include "gpu/training/StridedValues.h"

namespace rangeloom {

enum class ValuesOf { Points, Pixels, Mask };

// Calls `work(image, pixel)` for each. Its tables stay among the kernel's arguments, however they are
// indexed.
template <class System, class Work>
void forEachPixel(System& system, int images, int pixels, const Work& work)
{
    const int count = images * pixels;
    system.forEachShare(
        count, System::chunk, [count] RL_DEVICE { return count; },
        [pixels, work] RL_DEVICE(BlockRange share) {
            for (int item = share.first; item < share.end; item += share.step)
                work(item / pixels, item % pixels);
        });
}

// One plane of each of a few images.
template <class Value>
struct FillPlanes {
    static constexpr int most = 16; // so that the pixels of the largest images can be counted in an int

    StridedValues sources[most];
    ValuesOf of;
    int images, pixels;
    const std::int32_t* index;
    ClassTable classes;
    Value empty;
    Value* planes;
    std::int64_t planeStride; // from one image to the next
};

template <class System, class Value>
void execute(System& system, const FillPlanes<Value>& stage)
{
    forEachPixel(system, stage.images, stage.pixels, [stage] RL_DEVICE(int image, int pixel) {
        const std::int64_t point = stage.index[image * stage.pixels + pixel];
        const std::int64_t place = stage.of == ValuesOf::Points ? point : pixel;
        const StridedValues& source = stage.sources[image];
        stage.planes[image * stage.planeStride + pixel] =
            point < 0                    ? stage.empty
            : stage.of == ValuesOf::Mask ? Value(1)
            : stage.classes.values       ? Value(stage.classes(source.template at<std::int64_t>(place)))
                                         : source.template at<Value>(place);
    });
}

struct ScalePlanes {
    static constexpr int most = FillPlanes<float>::most;

    PlaneScale scales[limits::stackPlanes];
    int images, planes, pixels;
    const std::int32_t* index;
    float* data; // images x planes x pixels
};

template <class System>
void execute(System& system, const ScalePlanes& stage)
{
    if constexpr (System::chunk == 1) {
        forEachPixel(system, stage.images, stage.pixels, [stage] RL_DEVICE(int image, int pixel) {
            const bool isFilled = stage.index[image * stage.pixels + pixel] >= 0;
            float* value = stage.data + std::int64_t(image) * stage.planes * stage.pixels + pixel;
            for (int plane = 0; plane < stage.planes; ++plane, value += stage.pixels)
                *value = stage.scales[plane](*value, isFilled);
        });
    } else { // plane by plane, which the CPU vectorises
        system.forEachWorker(stage.images * stage.planes, [&stage](int plane) {
            const PlaneScale scale = stage.scales[plane % stage.planes];
            const std::int32_t* index = stage.index + std::int64_t(plane / stage.planes) * stage.pixels;
            float* values = stage.data + std::int64_t(plane) * stage.pixels;
            for (int pixel = 0, pixels = stage.pixels; pixel < pixels; ++pixel)
                values[pixel] = scale(values[pixel], index[pixel] >= 0);
        });
    }
}

RL_STAGE(FillPlanes<float>);
RL_STAGE(FillPlanes<std::int64_t>);
RL_STAGE(ScalePlanes);

} // namespace rangeloom
