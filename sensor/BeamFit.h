// Fits a beam to each ring of a sweep. A beam's points have z = offset + rho * slope, with rho = hypot(x, y).
// Divided by rho that is the straight line t = slope + offset * v, with t = z / rho and v = 1 / rho, so the
// fit is a line fit.
#pragma once

#include "core/Median.h"
#include "core/PointCloud.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

// The azimuth, t and v of each point, in the sensor's frame. For an invalid point t is NaN, and so it
// is for one that has been left out of the fit.
struct PolarPoints {
    PolarPoints(const PointCloud& cloud, const Pose& sensor);

    bool isValid(std::int64_t i) const { return t[i] == t[i]; }
    void leaveOut(std::int64_t i) const { t[i] = notANumber; }
    bool isWithin(std::int64_t i, float rangeM) const
    {
        return 1 + t[i] * t[i] <= rangeM * rangeM * v[i] * v[i];
    }

    std::int64_t size;
    SharedArray<float> azimuth; // in half turns
    SharedArray<float> t, v;
};

// The ring of each point, numbered from 0 in any order; invalid points are on ring 0.
struct Rings {
    explicit Rings(std::int64_t points);

    SharedArray<std::uint16_t> of; // padded to whole blocks
    int count = 0;
};

// Calls `visit(ring, begin, end)` for each run of points on one ring.
template <class Visit>
void forEachRun(const SharedArray<std::uint16_t>& rings, std::int64_t size, const Visit& visit)
{
    const std::uint16_t *first = rings.data(), *last = first + size;
    for (const std::uint16_t* begin = first; begin != last;) {
        const std::uint16_t* end =
            std::find_if(begin, last, [ring = *begin](int other) { return other != ring; });
        visit(*begin, begin - first, end - first);
        begin = end;
    }
}

constexpr double onBeam = 3e-4; // about 0.02 degrees: a raw point lies this close to its beam

struct FittedBeam {
    double slope = 0, offsetM = 0;
    double typicalV = 0; // the mean over its points
    double residual = 0; // the median of miss() over its points
    std::int64_t points = 0;

    // About the angle between a point and the beam, in radians. Above 45 degrees t grows much faster than
    // that.
    double miss(float t, float v) const
    {
        return std::abs(t - slope - offsetM * v) / std::max(1.0, std::abs(t * slope));
    }
    // Whether a point lies on the beam as those of a raw sweep do, if its coordinates may be `slackM` off.
    bool holds(float t, float v, double slackM) const
    {
        return miss(t, v) < onBeam + slackM * v / std::max(1.0, std::abs(slope));
    }
    Beam rounded() const;
};

std::vector<FittedBeam> fitBeams(const PolarPoints& polar, const Rings& rings);

// Rings with their beams.
struct FoundRings {
    Rings rings;
    std::vector<FittedBeam> beams = {};
    std::vector<int> ids = {}; // each ring's number in the ring field
    bool exact = false;        // every point lies on its beam, as in a scan that was not corrected for motion

    double residualDeg() const; // the median of its beams'
};

int nearestBeam(const std::vector<FittedBeam>& beams, float t, float v);

// Gives ring i the number `newNumber[i]`.
void renumber(Rings& rings, const std::vector<int>& newNumber);

} // namespace rangeloom
