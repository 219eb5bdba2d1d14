// What Rangeloom is measured against, compiled for both backends as its own stages are.
#pragma once

#include "gpu/projection/Projection.h"

namespace rangeloom {

// Only reads the coordinates: the floor under any projection.
struct ReadFloor {
    PointArrays points;
    float* sink;
};

// Only writes them: the floor under generating.
struct WriteFloor {
    PointArrays points;
};

struct PixelPair {
    int row, column;
};

// The textbook Thrust version: a transform to pixel coordinates. It makes no image; the caller copies them to
// the host.
struct Textbook {
    PointArrays points;
    Projection projection;
    PixelPair* pixels;
};

// The formula as it is usually written, with the library's functions.
RL_HOST_DEVICE PixelPair libraryPixel(const Projection& projection, Vec3 p, float range)
{
    const float row = floorf((projection.up - asinf(p.z / range) / float(pi)) * projection.rowsPerHalfTurn);
    const float column = floorf(0.5f * float(projection.width) * (1 - atan2f(p.y, p.x) / float(pi)));
    if (!(row >= 0 && row < float(projection.height)))
        return {-1, -1};
    return {int(row), lesser(greater(int(column), 0), projection.width - 1)};
}

template <class System>
void execute(System& system, const ReadFloor& stage)
{
    system.forEachWorker(stage.points.blocks() * System::teamSize, [stage] RL_DEVICE(int worker) {
        const auto points = System::load(stage.points, std::size_t(worker) * System::lanes);
        std::uint32_t bits = 0;
        RL_UNROLL
        for (int lane = 0; lane < System::lanes; ++lane) {
            const Vec3 p = points[lane];
            bits ^= bitCast<std::uint32_t>(p.x) ^ bitCast<std::uint32_t>(p.y) ^ bitCast<std::uint32_t>(p.z);
        }
        if (bits == 0x12345678) // almost never true, but it makes the compiler keep the reads
            System::atomicStore(reinterpret_cast<std::uint32_t*>(stage.sink), bits);
    });
}

template <class System>
void execute(System& system, const WriteFloor& stage)
{
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const auto value =
            bitCast<float>(std::uint32_t(i) * 2654435761U >> 2); // not zeros, which may compress
        stage.points.set(i, {value, value, value});
    });
}

template <class System>
void execute(System& system, const Textbook& stage)
{
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Vec3 p = stage.projection.frame(stage.points[i]);
        stage.pixels[i] = libraryPixel(stage.projection, p, p.length());
    });
}

RL_STAGE(ReadFloor);
RL_STAGE(WriteFloor);
RL_STAGE(Textbook);

} // namespace rangeloom
