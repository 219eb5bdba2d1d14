// Turns a scan's range image into the image that it offers as an observer.
#pragma once

#include "gpu/cleaning/Evidence.h"
#include "gpu/projection/Normals.h"

namespace rangeloom {

struct BuildVisibilityImage {
    static constexpr int mostColumns = 24; // that a return is widened by, to each side

    DepthImage scan;
    RayGeometry rays;
    Tolerance tolerance;
    std::uint16_t* padded;            // scratch: the ranges, with `mostColumns` more at both ends of each row
    std::uint16_t *ofRow, *wideOfRow; // scratch: one for each pixel
    VisibilityPixel* image;

    RL_HOST_DEVICE int paddedWidth() const { return scan.projection.width + 2 * mostColumns; }
};

// Calls `work(row, firstColumn, endColumn)` for runs of pixels that the CPU can vectorise a loop over.
template <class System, class Work>
void forEachRun(System& system, int width, int height, const Work& work)
{
    constexpr int run = System::chunk;
    constexpr int rowsPerTask = 4;
    const int runs = (width + run - 1) / run;
    system.forEach(
        std::int64_t(runs) * height,
        [=] RL_DEVICE(std::int64_t i) {
            const int first = int(i) % runs * run;
            work(int(i) / runs, first, lesser(first + run, width));
        },
        rowsPerTask);
}

// Gives each pixel of a run the least range that covers it. A return covers the next column, and those others
// that lie within `sidewaysM`, plus `sidewaysShare` of its range.
RL_HOST_DEVICE void widenReturns(const std::uint16_t* __restrict ranges, int first, int end,
                                 const RayGeometry& rays, float sidewaysM, float sidewaysShare,
                                 std::uint16_t* __restrict least)
{
    for (int i = first; i < end; ++i)
        least[i] = lesser(ranges[i], lesser(ranges[i - 1], ranges[i + 1]));
    for (int apart = 2; apart <= BuildVisibilityImage::mostColumns; ++apart) {
        const float beyondRad = (float(apart) - 0.5f) * rays.columnRad - sidewaysShare;
        const std::uint16_t farthest = rays.stepsOf(sidewaysM / greater(beyondRad, 1e-9f));
        for (int i = first; i < end; ++i) {
            const std::uint16_t range = lesser(ranges[i - apart], ranges[i + apart]);
            least[i] = lesser(least[i], range <= farthest ? range : std::uint16_t(VisibilityPixel::none));
        }
    }
}

template <class System>
void execute(System& system, const BuildVisibilityImage& stage)
{
    constexpr int pad = BuildVisibilityImage::mostColumns;
    const int width = stage.scan.projection.width, height = stage.scan.projection.height;

    forEachRun(system, width, height, [=] RL_DEVICE(std::int64_t row, int first, int end) {
        const Key* keys = stage.scan.keys + row * width;
        std::uint16_t* ranges = stage.padded + row * stage.paddedWidth() + pad;
        const RayGeometry rays = stage.rays;
        for (int i = first; i < end; ++i) {
            const float rangeM = rangeOf(keys[i]);
            ranges[i] =
                rangeM < 0 ? std::uint16_t(VisibilityPixel::none) : rays.stepsOf(greater(rangeM, 0.f));
        }
    });
    system.forEach(std::int64_t(height) * pad, [=] RL_DEVICE(std::int64_t i) {
        std::uint16_t* ranges = stage.padded + i / pad * stage.paddedWidth() + pad;
        const int beyond = int(i % pad);
        const bool wraps = stage.scan.projection.columns.isFullTurn() && beyond < width;
        ranges[width + beyond] = wraps ? ranges[beyond] : std::uint16_t(VisibilityPixel::none);
        ranges[-1 - beyond] = wraps ? ranges[width - 1 - beyond] : std::uint16_t(VisibilityPixel::none);
    });

    forEachRun(system, width, height, [=] RL_DEVICE(std::int64_t row, int first, int end) {
        const std::uint16_t* ranges = stage.padded + row * stage.paddedWidth() + pad;
        widenReturns(ranges, first, end, stage.rays, stage.tolerance.sidewaysM, stage.tolerance.sidewaysShare,
                     stage.ofRow + row * width);
        widenReturns(ranges, first, end, stage.rays, stage.tolerance.wideM, 0, stage.wideOfRow + row * width);
    });

    forEachRun(system, width, height, [=] RL_DEVICE(std::int64_t row, int first, int end) {
        const int above = row > 0 ? -width : 0, below = row + 1 < height ? width : 0;
        const auto ofThreeRows = [&](const std::uint16_t* at) {
            return lesser(at[0], lesser(at[above], at[below]));
        };
        for (std::int64_t i = row * width + first; i < row * width + end; ++i) {
            const Key key = stage.scan.keys[i];
            const float z = key == emptyKey ? 0 : stage.scan.points.z[indexOf(key)];
            const float sine = lesser(greater(-1.f, (z - stage.rays.originZ) / rangeOf(key)), 1.f);
            stage.image[i] = {stage.ofRow[i], ofThreeRows(stage.ofRow + i), ofThreeRows(stage.wideOfRow + i),
                              std::int16_t(key == emptyKey ? int(VisibilityPixel::noRay)
                                                           : int(sine * VisibilityPixel::sineSteps))};
        }
    });
}

RL_STAGE(BuildVisibilityImage);

} // namespace rangeloom
