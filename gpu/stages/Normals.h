// Surface normals from a range image's neighbouring pixels, never across a jump in depth.
#pragma once

#include "gpu/stages/Lens.h"

namespace rl {

// A projected cloud.
struct Image {
    Points points;
    Lens lens;
    const Key* keys;

    // In the sensor's frame; NaN for an empty pixel. Columns wrap around.
    RL_SHARED Vec3 pointAt(int row, int column) const
    {
        const bool inside = row >= 0 && row < lens.height;
        const int index =
            inside ? indexOf(keys[row * lens.width + (column + 2 * lens.width) % lens.width]) : -1;
        return index < 0 ? Vec3{notANumber, notANumber, notANumber} : lens.frame(points[index]);
    }
};

RL_SHARED bool runOn(Vec3 step, Vec3 nextStep)
{
    return step.dot(nextStep) > 0.97f * step.length() * nextStep.length();
}

// A step to a neighbour stays on the surface if it barely changes the range, or if it runs straight
// on to a third point, as the ground does when seen at a grazing angle.
RL_SHARED bool staysOnSurface(Vec3 before, Vec3 here, Vec3 next, Vec3 beyond)
{
    const Vec3 step = next - here;
    const float rise = fabsf(next.length() - here.length());
    const bool facing = rise < 0.94f * step.length() && rise < 0.1f * here.length();
    return rise < 0.05f || facing || runOn(here - before, step) || runOn(step, beyond - next);
}

RL_SHARED Vec3 tangentAt(const Image& image, int row, int column, int rowStep, int columnStep)
{
    Vec3 p[5];
    RL_UNROLL
    for (int i = 0; i < 5; ++i)
        p[i] = image.pointAt(row + (i - 2) * rowStep, column + (i - 2) * columnStep);
    const bool ahead = staysOnSurface(p[1], p[2], p[3], p[4]),
               behind = staysOnSurface(p[3], p[2], p[1], p[0]);
    if (ahead && behind)
        return p[3] - p[1];
    return ahead ? p[3] - p[2] : behind ? p[2] - p[1] : Vec3{0, 0, 0};
}

// Of unit length and facing the sensor, or NaN.
RL_SHARED Vec3 normalAt(const Image& image, int pixel)
{
    const int row = pixel / image.lens.width, column = pixel % image.lens.width;
    const Vec3 normal = tangentAt(image, row, column, 0, 1).cross(tangentAt(image, row, column, 1, 0));
    const float length = normal.length();
    if (!(length > 1e-15f && length < infinity))
        return {notANumber, notANumber, notANumber};
    return normal * ((normal.dot(image.pointAt(row, column)) > 0 ? -1.f : 1.f) / length);
}

struct Normals {
    Image image;
    Vec3* normals;
};

template <class System>
void execute(System& system, const Normals& stage)
{
    system.forEach(stage.image.lens.pixels(),
                   [stage] RL_DEVICE(std::int64_t i) { stage.normals[i] = normalAt(stage.image, int(i)); });
}

} // namespace rl
