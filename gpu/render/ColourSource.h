// Gives each point the value that the window colours it by. C++17, for nvcc.
#pragma once

#include "gpu/projection/Normals.h"
#include "gpu/render/Texel.h"

namespace rangeloom {

RL_HOST_DEVICE PointStatus statusOf(const HeldImage& image, Hit hit, int place)
{
    if (hit.pixel < 0)
        return hit.pixel == outsidePixel ? PointStatus::Outside : PointStatus::Invalid;
    for (int layer = 0; layer < image.projection.layers; ++layer) {
        if (indexOf(image.keys[(layer - image.layer) * image.projection.pixels() + hit.pixel]) == place)
            return PointStatus::Kept;
    }
    return PointStatus::Hidden;
}

// What a point is coloured by.
struct ColourSource {
    enum Kind { Index, Range, X, Y, Z, Height, Values, Normal, Status };

    Kind kind;
    HeldImage sensor;            // the cloud's range image
    float originZ;               // for Height
    const std::uint32_t* values; // for Values: a Texel's value for each point
    const std::uint8_t* removed; // if given, points flagged here are red

    // On the CPU, starts to fetch what valueOf() will read first. The place may be -1.
    RL_HOST_DEVICE void prefetch([[maybe_unused]] int place) const
    {
#ifndef __CUDACC__
        if (kind == Height)
            prefetchLine(sensor.points.z + greater(place, 0));
        else if (sensor.points.order.indices)
            prefetchLine(sensor.points.order.indices + greater(place, 0));
#endif
    }

    // A Texel's value for the point at a place. Only normals need its pixel.
    RL_HOST_DEVICE std::uint32_t valueOf(int place, int pixel) const
    {
        const auto index = [&] { return sensor.points.indexAt(place); };
        if (removed && removed[index()])
            return literalColour | removedColour;
        if (kind == Values)
            return values[index()];
        if (kind == Index || kind == Height)
            return bitCast<std::uint32_t>(kind == Index ? float(index()) : sensor.points[place].z + originZ);
        if (kind == Normal) {
            const Vec3 n = normalAt(sensor, pixel) * 127.5f + Vec3{127.5f, 127.5f, 127.5f};
            return literalColour | (n.x != n.x ? unknownColour : int(n.x) << 16 | int(n.y) << 8 | int(n.z));
        }
        if (kind == Status) {
            const PointStatus status =
                statusOf(sensor, locateAny(sensor.projection, sensor.points[place], index()), place);
            return literalColour | (status == PointStatus::Kept     ? keptColour
                                    : status == PointStatus::Hidden ? hiddenColour
                                                                    : outsideColour);
        }
        const Vec3 p = sensor.projection.frame(sensor.points[place]);
        return bitCast<std::uint32_t>(kind == X   ? p.x
                                      : kind == Y ? p.y
                                      : kind == Z ? p.z
                                                  : sqrtf(squaredRangeOf(p)));
    }
};

} // namespace rangeloom
