// From keys to the texels that the shaders colour. With interop, these are written straight into an OpenGL
// buffer.
#pragma once

#include "gpu/projection/CompareStage.h"
#include "gpu/render/ColourSource.h"

namespace rangeloom {

RL_HOST_DEVICE void countTexel(Counters& counters, Texel texel)
{
    counters.kept += texel.range >= 0;
    counters.values.include(bitCast<float>(texel.value), (texel.range >= 0) & (texel.value < literalColour));
}

// A range image. Counts its filled pixels, and finds the range of their values.
struct ResolveTexels {
    ColourSource colours;
    Texel* texels;
    Counters* counters;
};

// The scan beside a map wins over the surface that it lies on.
RL_HOST_DEVICE bool scanIsInFront(float scanM, float mapM)
{
    constexpr float inFront = 0.98f;
    return scanM >= 0 && (mapM < 0 || scanM * inFront < mapM);
}

// The 3D view, each point a square of `pointPx`, with a scan over the cloud where its keys are given.
struct ResolveView {
    const Key *keys, *scanKeys;
    int width, height, pointPx;
    ColourSource colours, scanColours;
    Texel* texels;
};

// Comparison::Difference, where both images hold a point.
struct DifferenceTexels {
    DepthImage scan, map;
    Texel* texels;
};

template <class System>
void execute(System& system, const ResolveTexels& stage)
{
    const int pixels = stage.colours.sensor.projection.pixels();
    const bool isMarked = stage.colours.selected.words || stage.colours.removed.words;
    if (stage.colours.kind == ColourSource::Range && !isMarked) { // no point has to be fetched
        system.forEachCounting(pixels, stage.counters,
                               [stage] RL_DEVICE(std::int64_t i, Counters & counters) {
                                   const float range = rangeOf(stage.colours.sensor.keys[i]);
                                   stage.texels[i].range = range;
                                   stage.texels[i].value = bitCast<std::uint32_t>(range);
                                   countTexel(counters, {range, bitCast<std::uint32_t>(range)});
                               });
        return;
    }
    system.forEachCounting(pixels, stage.counters, [stage] RL_DEVICE(std::int64_t i, Counters & counters) {
        const Key key = stage.colours.sensor.keys[i];
        const Texel texel{rangeOf(key), key == emptyKey ? 0 : stage.colours.valueOf(indexOf(key), int(i))};
        stage.texels[i] = texel;
        countTexel(counters, texel);
    });
}

// The nearest point in a square of pixels.
RL_HOST_DEVICE Key leastAround(const Key* keys, PointOrder order, int width, int height, int row, int column,
                               int size)
{
    const int top = row - size / 2, left = column - size / 2;
    Key least = emptyKey;
    for (int r = greater(top, 0); r < lesser(top + size, height); ++r) {
        for (int c = greater(left, 0); c < lesser(left + size, width); ++c)
            least = order.first(least, keys[r * width + c]);
    }
    return least;
}

template <class System>
void execute(System& system, const ResolveView& stage)
{
    system.forEach(std::int64_t(stage.width) * stage.height, [stage] RL_DEVICE(std::int64_t i) {
        const int row = int(i) / stage.width, column = int(i) % stage.width;
        constexpr int aheadPx = 48;
        stage.colours.prefetch(indexOf(stage.keys[i + lesser(int(aheadPx), stage.width - 1 - column)]));
        const Key key = leastAround(stage.keys, stage.colours.points.order, stage.width, stage.height, row,
                                    column, stage.pointPx);
        Texel texel{rangeOf(key), key == emptyKey ? 0 : stage.colours.valueOf(indexOf(key), 0)};
        if (stage.scanKeys) {
            const Key ofScan =
                leastAround(stage.scanKeys, {}, stage.width, stage.height, row, column, stage.pointPx);
            if (scanIsInFront(rangeOf(ofScan), texel.range))
                texel = {rangeOf(ofScan), stage.scanColours.valueOf(indexOf(ofScan), 0)};
        }
        stage.texels[i] = texel;
    });
}

template <class System>
void execute(System& system, const DifferenceTexels& stage)
{
    system.forEach(stage.scan.projection.pixels(), [stage] RL_DEVICE(std::int64_t i) {
        const float value = comparePixels(Comparison::Difference, stage.scan, stage.map, int(i));
        stage.texels[i] =
            value == value ? Texel{rangeOf(stage.scan.keys[i]), bitCast<std::uint32_t>(value)} : Texel{-1, 0};
    });
}

RL_STAGE(ResolveTexels);
RL_STAGE(ResolveView);
RL_STAGE(DifferenceTexels);

} // namespace rangeloom
