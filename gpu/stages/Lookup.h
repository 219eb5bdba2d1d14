// Questions about single points: which lies under the cursor, where each fell, what it holds.
#pragma once

#include "gpu/stages/Resolve.h"

namespace rl {

struct Probed {
    int index; // -1 for none
    int pixel; // in the range image
    Fate fate;
    Vec3 point;
};

// The point of a picture that lies closest to one of its pixels.
struct Probe {
    const Key* keys;
    int width, height, row, column;
    int pointPx, radiusPx;
    Image sensor;
    Probed* result;
};

// Each point's row and column, or -1.
struct PixelsOfPoints {
    Image image;
    int* pixels;
};

// Picks 32-bit values by index; -1 gives NaN.
struct Gather {
    const float* values;
    const int* indices;
    std::int64_t count;
    float* result;
};

// The values of evenly spaced points, from which the 3D view's colour limits are set.
struct SamplePaint {
    Paint paint;
    int count;
    std::uint32_t* values;
};

template <class System>
void execute(System& system, const Probe& stage)
{
    system.forEach(1, [stage] RL_DEVICE(std::int64_t) {
        Key key = leastAround(stage.keys, stage.width, stage.height, stage.row, stage.column, stage.pointPx);
        for (int radius = 1; key == emptyKey && radius <= stage.radiusPx; radius *= 2)
            key = leastAround(stage.keys, stage.width, stage.height, stage.row, stage.column,
                              stage.pointPx + 2 * radius);
        Probed probed{indexOf(key), outsidePixel, Fate::Invalid, {}};
        if (probed.index >= 0) {
            probed.point = stage.sensor.points[probed.index];
            const Hit hit = locateAny(stage.sensor.lens, probed.point, probed.index);
            probed.pixel = hit.pixel;
            probed.fate = fateOf(stage.sensor, hit, probed.index);
        }
        *stage.result = probed;
    });
}

template <class System>
void execute(System& system, const PixelsOfPoints& stage)
{
    system.forEach(stage.image.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const int pixel = locateAny(stage.image.lens, stage.image.points[i], i).pixel;
        stage.pixels[2 * i] = pixel < 0 ? -1 : pixel / stage.image.lens.width;
        stage.pixels[2 * i + 1] = pixel < 0 ? -1 : pixel % stage.image.lens.width;
    });
}

template <class System>
void execute(System& system, const Gather& stage)
{
    system.forEach(stage.count, [stage] RL_DEVICE(std::int64_t i) {
        stage.result[i] = stage.indices[i] < 0 ? notANumber : stage.values[stage.indices[i]];
    });
}

template <class System>
void execute(System& system, const SamplePaint& stage)
{
    system.forEach(stage.count, [stage] RL_DEVICE(std::int64_t i) {
        // Jittered, so that the sample does not fall in step with the rings.
        const Points& points = stage.paint.sensor.points;
        const std::int64_t index =
            i * points.count / stage.count +
            std::int64_t(scramble(i) % greater<std::int64_t>(1, points.count / stage.count));
        stage.values[i] =
            points.x[index] == points.x[index] ? stage.paint.valueOf(int(index), 0) : literalColour;
    });
}

} // namespace rl
