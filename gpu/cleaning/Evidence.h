// Cleaning asks other scans, the observers, about each piece of surface. An observer whose ray went through
// it shows that it was not there then. One that measured something nearer could not see it, which says
// nothing. C++17, for nvcc.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

// How many observers said each thing about one probe.
struct alignas(8) Evidence {
    std::uint8_t seenThrough; // a ray crossed it well inside its outline
    std::uint8_t grazed;      // a ray passed close to its point, and may have missed something thin
    std::uint8_t confirmed, occluded, unobserved;

    // Going away from its own scan in time, the rays after its last confirmation: those that crossed it, on
    // the side in time that has more of them, and those that crossed or grazed it, on both sides together.
    std::uint8_t seenThroughSince, passedSince;
    std::uint8_t padding = 0; // so that every bit is defined

    RL_HOST_DEVICE int passed() const { return seenThrough + grazed; }
    RL_HOST_DEVICE int asked() const { return passed() + confirmed + occluded + unobserved; }
};

// How far two scans may put the same surface apart.
struct Tolerance {
    static constexpr float marginShare = 0.01f; // the margin grows by 1% of the range

    float marginM;                  // along a ray
    float sidewaysM, sidewaysShare; // across it: at the sensor, and more for each metre of range
    float wideM;                    // across it, for an observer that may have drifted
    float mostDriftM;               // a limit to that of an Observer
    int isBent;                     // 1 if the sweep is bent by the whole of the sensor's motion

    RL_HOST_DEVICE float marginAt(float rangeM) const { return fmaf(rangeM, marginShare, marginM); }
    RL_HOST_DEVICE float sidewaysAt(float rangeM) const { return fmaf(rangeM, sidewaysShare, sidewaysM); }
};

// What an observer measured in one direction. It is one 8-byte load.
struct alignas(8) VisibilityPixel {
    static constexpr int none = 0xFFFF, noRay = -32768;
    static constexpr float sineSteps = 32767;

    // Ranges in RayGeometry::stepsPerM, or `none`.
    std::uint16_t ofRow;  // the least of the returns in its row that lie within Tolerance::sidewaysAt()
    std::uint16_t around; // the same, of the rows above and below too
    std::uint16_t wide;   // the same, within Tolerance::wideM
    std::int16_t sine;    // of the elevation of its own ray, or `noRay`
};

// What all observers share.
struct RayGeometry {
    float stepsPerM;
    float originZ;   // the height in the sensor's frame from which its rays start
    float columnRad; // between two columns
    float gapRad;    // something narrower than this can slip between the rays of a row

    RL_HOST_DEVICE std::uint16_t stepsOf(float rangeM) const
    {
        return std::uint16_t(lesser(fmaf(rangeM, stepsPerM, 0.5f), VisibilityPixel::none - 1.f));
    }
};

// A sweep that was not corrected for motion is bent by the sensor's travel and turn while it was taken.
struct Bend {
    float travelM, turnRad;
};

struct Observer {
    SensorFrame frame; // from the coordinates of the scan that is being classified
    const VisibilityPixel* image;
    int isLater;
    float driftM;                // that the poses may have gathered between the two scans
    Bend sharedBend, unlikeBend; // what the two sweeps have in common, and by how much they differ
};

} // namespace rangeloom
