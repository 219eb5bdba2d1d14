// Gives each point the value that the window colours it by. C++17, for nvcc.
#pragma once

#include "core/PackedBits.h"
#include "gpu/projection/Normals.h"
#include "gpu/render/Texel.h"

namespace rangeloom {

RL_HOST_DEVICE PointStatus statusOf(const HeldImage& image, Hit hit, int index)
{
    if (hit.pixel < 0)
        return hit.pixel == outsidePixel ? PointStatus::Outside : PointStatus::Invalid;
    for (int layer = 0; layer < image.projection.layers; ++layer) {
        const Key key = image.keys[(layer - image.layer) * image.projection.pixels() + hit.pixel];
        if (image.points.indexAt(indexOf(key)) == index)
            return PointStatus::Kept;
    }
    return PointStatus::Hidden;
}

// What a point is coloured by.
struct ColourSource {
    enum Kind { Index, Range, X, Y, Z, Height, Values, Normal, Status, Plain };

    Kind kind;
    float originZ;                // for Height
    const std::uint32_t* values;  // for Values: a Texel's value for each point
    std::uint32_t plainColour;    // for Plain
    HeldImage sensor;             // the cloud's range image
    HeldPoints points;            // that the picture's keys name, which may be fewer than the range image's
    PackedBits selected, removed; // these have colours of their own

    // On the CPU, starts to fetch what valueOf() will read first. The place may be -1.
    RL_HOST_DEVICE void prefetch([[maybe_unused]] int place) const
    {
#ifndef __CUDACC__
        if (kind == Height)
            prefetchLine(points.z + greater(place, 0));
        else if (points.order.indices)
            prefetchLine(points.order.indices + greater(place, 0));
#endif
    }

    // A Texel's value for the point at a place. Only normals need its pixel.
    RL_HOST_DEVICE std::uint32_t valueOf(int place, int pixel) const
    {
        const auto index = [&] { return points.indexAt(place); };
        if (selected.words && selected[index()])
            return literalColour | selectedColour;
        if (removed.words && removed[index()])
            return literalColour | removedColour;
        if (kind == Plain)
            return literalColour | plainColour;
        if (kind == Values)
            return values[index()];
        if (kind == Index || kind == Height)
            return bitCast<std::uint32_t>(kind == Index ? float(index()) : points[place].z + originZ);
        if (kind == Normal) {
            const Vec3 n = normalAt(sensor, pixel) * 127.5f + Vec3{127.5f, 127.5f, 127.5f};
            return literalColour | (n.x != n.x ? unknownColour : int(n.x) << 16 | int(n.y) << 8 | int(n.z));
        }
        if (kind == Status) {
            const PointStatus status =
                statusOf(sensor, locateAny(sensor.projection, points[place], index()), index());
            return literalColour | (status == PointStatus::Kept     ? keptColour
                                    : status == PointStatus::Hidden ? hiddenColour
                                                                    : outsideColour);
        }
        const Vec3 p = sensor.projection.frame(points[place]);
        return bitCast<std::uint32_t>(kind == X   ? p.x
                                      : kind == Y ? p.y
                                      : kind == Z ? p.z
                                                  : sqrtf(squaredRangeOf(p)));
    }
};

} // namespace rangeloom
