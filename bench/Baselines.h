// What Rangeloom is measured against. None of this is on the product's path.
#pragma once

#include "gpu/stages/Lens.h"

#include <variant>

namespace rl {

// Only reads the coordinates: the floor under any projection.
struct ReadFloor {
    Points points;
    float* sink;
};

// Only writes them: the floor under generating.
struct WriteFloor {
    Points points;
};

struct PixelPair {
    int row, column;
};

// The textbook Thrust version: a transform to pixel coordinates. It makes no image; the caller copies them to
// the host.
struct Textbook {
    Points points;
    Lens lens;
    PixelPair* pixels;
};

// Sorts the points by pixel and range, and keeps the first of each pixel.
struct SortBased {
    Points points;
    Lens lens;
    Key* order;
    int* indices;
    int* image;
    char* scratch; // for the sort, so that it is not timed allocating
    std::int64_t scratchBytes;
};

using Baseline = std::variant<ReadFloor, WriteFloor, Textbook, SortBased>;

void runBaselineOnCpu(const Baseline& baseline);
void runBaselineOnCuda(const Baseline& baseline, void* stream);

// A scalar atan2f loop on all cores, each with its own image in `keys`. The result is the first.
void scalarLoop(const Points& points, const Lens& lens, Key* keys, int threads);

// The formula as it is usually written, with the library's functions.
RL_SHARED PixelPair libraryPixel(const Lens& lens, Vec3 p, float range)
{
    const float row = floorf((lens.up - asinf(p.z / range) / float(pi)) * lens.rowsPerHalfTurn);
    const float column = floorf(0.5f * float(lens.width) * (1 - atan2f(p.y, p.x) / float(pi)));
    if (!(row >= 0 && row < float(lens.height)))
        return {-1, -1};
    return {int(row), lesser(greater(int(column), 0), lens.width - 1)};
}

} // namespace rl
