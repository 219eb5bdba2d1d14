// Fits a beam to each ring of a sweep. With t = z / rho and v = 1 / rho, a beam is the straight line
// t = slope + offset * v.
#pragma once

#include "core/PointCloud.h"
#include "core/SensorModel.h"

namespace rl {

// A cloud as its sensor saw it. Invalid points are NaN.
struct Polar {
    Polar(const PointCloud& cloud, const Pose& sensor);

    bool isValid(std::int64_t i) const { return t[i] == t[i]; }

    std::int64_t size;
    Buffer<float> azimuth; // in half turns
    Buffer<float> t, v;
};

// The ring of each point, numbered from 0 in any order; invalid points are on ring 0.
struct Rings {
    explicit Rings(std::int64_t points);

    Buffer<std::uint16_t> of; // padded to whole blocks
    int count = 0;
};

// Calls `visit(ring, begin, end)` for each run of points on one ring.
template <class Visit>
void forEachRun(const Buffer<std::uint16_t>& rings, std::int64_t size, const Visit& visit)
{
    const std::uint16_t *first = rings.data(), *last = first + size;
    for (const std::uint16_t* begin = first; begin != last;) {
        const std::uint16_t* end =
            std::find_if(begin, last, [ring = *begin](int other) { return other != ring; });
        visit(*begin, begin - first, end - first);
        begin = end;
    }
}

struct FittedBeam {
    double slope = 0, offsetM = 0;
    double typicalV = 0;
    double residual = 0; // the median, in t
    std::int64_t points = 0;

    double miss(float t, float v) const { return std::abs(t - slope - offsetM * v); }
    Beam rounded() const;
};

std::vector<FittedBeam> fitBeams(const Polar& polar, const Rings& rings);

int nearestBeam(const std::vector<FittedBeam>& beams, float t, float v);

// Gives ring i the number `newNumber[i]`.
void renumber(Rings& rings, const std::vector<int>& newNumber);

// Of a copy; 0 for none.
double median(std::vector<double> values);

} // namespace rl
