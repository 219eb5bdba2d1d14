// A thing in one scan: voxels that touch, with what their probes were told. C++17, for nvcc.
#pragma once

#include "gpu/cleaning/Evidence.h"

namespace rangeloom {

// A box in the level scan. All zeros is an empty one.
struct ObjectBox {
    ValueRange axes[3];

    RL_HOST_DEVICE bool empty() const { return axes[0].empty(); }
    RL_HOST_DEVICE Vec3 low() const { return {axes[0].low(), axes[1].low(), axes[2].low()}; }
    RL_HOST_DEVICE Vec3 high() const { return {axes[0].high(), axes[1].high(), axes[2].high()}; }
    RL_HOST_DEVICE Vec3 size() const { return high() - low(); }

    RL_HOST_DEVICE float lengthM() const { return Vec3{size().x, size().y, 0}.length(); } // of its footprint

    // Whether a point lies in the box or under it.
    RL_HOST_DEVICE bool covers(Vec3 point, float slackM) const
    {
        const Vec3 below = low() - point, above = point - high();
        return !empty() &&
               greater(greater(greater(below.x, above.x), greater(below.y, above.y)), above.z) <= slackM;
    }
};

// Sums over the places of some probes on the ground plan. They are of whole centimetres, and wrap around, so
// that the order of adding does not matter.
struct FootprintSums {
    static constexpr float perM = 100;

    Key x, y, xx, xy, yy;

    // The deviation of `count` places from the line that fits them best.
    RL_HOST_DEVICE float thicknessM(int count) const
    {
        const auto covariance = [&](Key products, Key a, Key b) {
            return float(std::int64_t(Key(count) * products - a * b));
        };
        const float a = covariance(xx, x, x), b = covariance(xy, x, y), c = covariance(yy, y, y);
        const float least = 0.5f * (a + c) - Vec3{0.5f * (a - c), b, 0}.length();
        return sqrtf(greater(least, 0.f)) / (perM * float(count));
    }
};

enum class Verdict {
    Static,
    Doubtful,    // static, though part of it speaks against that
    Unconfirmed, // hardly any observer saw it
    Likely,      // it moves if it also seems to in a scan beside this one
    Moving,
};

RL_HOST_DEVICE bool mayMove(Verdict verdict)
{
    return verdict >= Verdict::Likely;
}

// Vote.h says which probes count as what. All zeros is an empty one.
struct ScanObject {
    ObjectBox box, goneBox, lingeringBox; // of all its probes, and of two kinds
    ValueRange heights;                   // above the ground

    FootprintSums footprint;

    int probes, denseProbes;
    int suspect, grazed, confirmed; // each probe is at most one of these
    int gone, lingering;

    // Sums over its probes. `crossings` are those of the suspect ones, and `skims` the grazes of those that
    // are not upright.
    int crossings, grazes, skims, confirmations, occlusions;
    int longestRun; // the greatest Evidence::passedSince

    bool isLoose; // a part of a whole that does not move
    Verdict verdict;
    int number; // among the objects of its scan, or -1

    RL_HOST_DEVICE int observed() const { return suspect + grazed + confirmed; }
    RL_HOST_DEVICE int passes() const { return crossings + grazes; }
};

} // namespace rangeloom
