// From keys to the texels that the shaders colour. With interop, these are written straight into an OpenGL
// buffer.
#pragma once

#include "gpu/stages/Normals.h"

namespace rl {

enum class Fate { Kept, Hidden, Outside, Invalid };

constexpr std::uint32_t keptColour = 0x4cd08a, hiddenColour = 0xf5b83d, outsideColour = 0xb06cf0;
constexpr std::uint32_t scanColour = 0xffffff, removedColour = 0xff3b30, unknownColour = 0x59616e;

RL_SHARED Fate fateOf(const Image& image, Hit hit, int index)
{
    if (hit.pixel < 0)
        return hit.pixel == outsidePixel ? Fate::Outside : Fate::Invalid;
    return indexOf(image.keys[hit.pixel]) == index ? Fate::Kept : Fate::Hidden;
}

// What a point is coloured by.
struct Paint {
    enum Kind { IndexBits, Index, Range, X, Y, Z, Height, Values, Normal, Fates };

    Kind kind;
    Image sensor;                // the cloud's range image
    float originZ;               // for Height
    const std::uint32_t* values; // for Values: a Texel's value for each point
    const std::uint8_t* removed; // if given, points flagged here are red

    RL_SHARED std::uint32_t valueOf(int index, int pixel) const
    {
        if (kind == IndexBits)
            return index;
        if (removed && removed[index])
            return literalColour | removedColour;
        if (kind == Values)
            return values[index];
        if (kind == Index || kind == Height)
            return bitCast<std::uint32_t>(kind == Index ? float(index) : sensor.points.z[index] + originZ);
        if (kind == Normal) {
            const Vec3 n = normalAt(sensor, pixel) * 127.5f + Vec3{127.5f, 127.5f, 127.5f};
            return literalColour | (n.x != n.x ? unknownColour : int(n.x) << 16 | int(n.y) << 8 | int(n.z));
        }
        if (kind == Fates) {
            const Fate fate = fateOf(sensor, locateAny(sensor.lens, sensor.points[index], index), index);
            return literalColour | (fate == Fate::Kept     ? keptColour
                                    : fate == Fate::Hidden ? hiddenColour
                                                           : outsideColour);
        }
        const Vec3 p = sensor.lens.frame(sensor.points[index]);
        return bitCast<std::uint32_t>(kind == X   ? p.x
                                      : kind == Y ? p.y
                                      : kind == Z ? p.z
                                                  : sqrtf(squaredRangeOf(p)));
    }
};

RL_SHARED void count(Tally& tally, Texel texel)
{
    tally.kept += texel.range >= 0;
    tally.spans[0].include(bitCast<float>(texel.value), (texel.range >= 0) & (texel.value < literalColour));
}

// A range image. Tallies the pixels kept, and the span of their values.
struct Resolve {
    Paint paint;
    Texel* texels;
    Tally* tally;
};

// The 3D view, each point a square of `pointPx`, with a second cloud drawn in white where given.
struct ResolveView {
    const Key *keys, *scanKeys;
    int width, height, pointPx;
    Paint paint;
    Texel* texels;
};

// Where two images both hold a point: scan minus map, or |scan - map| / scan.
struct Difference {
    const Key *scanKeys, *mapKeys;
    int pixels;
    bool relative;
    Texel* texels;
};

template <class System>
void execute(System& system, const Resolve& stage)
{
    const Paint::Kind kind = stage.paint.kind;
    if (kind == Paint::IndexBits || (kind == Paint::Range && !stage.paint.removed)) { // the key says it all
        system.tally(stage.paint.sensor.lens.pixels(), stage.tally,
                     [stage, kind] RL_DEVICE(std::int64_t i, Tally & tally) {
                         const Key key = stage.paint.sensor.keys[i];
                         const float range = rangeOf(key);
                         const std::uint32_t value =
                             kind == Paint::Range ? bitCast<std::uint32_t>(range) : std::uint32_t(key);
                         stage.texels[i].range = range;
                         stage.texels[i].value = value;
                         count(tally, {range, value});
                     });
        return;
    }
    system.tally(
        stage.paint.sensor.lens.pixels(), stage.tally, [stage] RL_DEVICE(std::int64_t i, Tally & tally) {
            const Key key = stage.paint.sensor.keys[i];
            const Texel texel{rangeOf(key), key == emptyKey ? 0 : stage.paint.valueOf(indexOf(key), int(i))};
            stage.texels[i] = texel;
            count(tally, texel);
        });
}

RL_SHARED Key leastAround(const Key* keys, int width, int height, int row, int column, int size)
{
    const int top = row - size / 2, left = column - size / 2;
    Key least = emptyKey;
    for (int r = greater(top, 0); r < lesser(top + size, height); ++r) {
        for (int c = greater(left, 0); c < lesser(left + size, width); ++c)
            least = lesser(least, keys[r * width + c]);
    }
    return least;
}

template <class System>
void execute(System& system, const ResolveView& stage)
{
    system.forEach(std::int64_t(stage.width) * stage.height, [stage] RL_DEVICE(std::int64_t i) {
        const int row = int(i) / stage.width, column = int(i) % stage.width;
        const Key key = leastAround(stage.keys, stage.width, stage.height, row, column, stage.pointPx);
        Texel texel{rangeOf(key), key == emptyKey ? 0 : stage.paint.valueOf(indexOf(key), 0)};
        if (stage.scanKeys) {
            constexpr float inFront = 0.98f; // the scan wins over the surface that it lies on
            const float range =
                rangeOf(leastAround(stage.scanKeys, stage.width, stage.height, row, column, stage.pointPx));
            if (range >= 0 && (key == emptyKey || range * inFront < texel.range))
                texel = {range, literalColour | scanColour};
        }
        stage.texels[i] = texel;
    });
}

template <class System>
void execute(System& system, const Difference& stage)
{
    system.forEach(stage.pixels, [stage] RL_DEVICE(std::int64_t i) {
        const float scan = rangeOf(stage.scanKeys[i]), map = rangeOf(stage.mapKeys[i]);
        const float value = stage.relative ? fabsf(scan - map) / scan : scan - map;
        stage.texels[i] = scan >= 0 && map >= 0 ? Texel{scan, bitCast<std::uint32_t>(value)} : Texel{-1, 0};
    });
}

} // namespace rl
