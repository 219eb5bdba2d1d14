// Finds the points that fall into some pixels of a picture, whether they are the nearest there or not.
#pragma once

#include "gpu/projection/Normals.h"

namespace rangeloom {

struct SelectPoints {
    HeldImage picture;        // the 3D view, or a range image
    const std::uint8_t* mask; // not zero for those pixels
    PointRange leftOut;
    std::uint32_t* selected; // zeroed; gets a bit for each point, in the order of the file
};

template <class System>
void execute(System& system, const SelectPoints& stage)
{
    // Each worker gathers the bits of neighbours in the file, so that the CPU needs few atomics.
    constexpr int run = System::chunk == 1 ? 1 : 1024;
    const std::int64_t count = stage.picture.points.count;
    const auto select = [stage, count] RL_DEVICE(std::int64_t item) {
        const Projection& projection = stage.picture.projection;
        int word = 0;
        std::uint32_t bits = 0;
        for (std::int64_t place = item * run; place < lesser(count, (item + 1) * run); ++place) {
            const Vec3 point = stage.picture.points[place];
            const int index = stage.picture.points.indexAt(int(place));
            const Hit hit = projection.kind == ProjectionKind::Pinhole
                                ? locate<ProjectionKind::Pinhole>(projection, point)
                                : locateAny(projection, point, index);
            if (hit.pixel < 0 || !stage.mask[hit.pixel] || stage.leftOut.contains(index))
                continue;
            if (bits != 0 && index >> 5 != word) {
                System::atomicAdd(stage.selected + word, bits); // no bit is set twice, so adding is an OR
                bits = 0;
            }
            word = index >> 5;
            bits |= 1U << (index & 31);
        }
        if (bits != 0)
            System::atomicAdd(stage.selected + word, bits);
    };
    constexpr int runsPerCpuTask = 32;
    system.forEach((count + run - 1) / run, select, runsPerCpuTask);
}

RL_STAGE(SelectPoints);

} // namespace rangeloom
