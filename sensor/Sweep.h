// Recognises a single sweep of a spinning LiDAR about a known place: its beams, and each point's row.
// LocateSweep.h finds the place.
#pragma once

#include "sensor/FiringSteps.h"
#include "sensor/RingLabels.h"

namespace rangeloom {

struct Sweep {
    Pose pose; // of the sensor, among the cloud's points
    RingSource source;
    std::string description;         // "the field 'ring'"
    std::vector<Beam> beams;         // highest first
    std::vector<double> typicalRhoM; // the horizontal distance of each beam's points
    double residualDeg;              // how far the points lie from their beams, at the median
    double meanResidualDeg;          // over the beams
    SharedArray<std::uint16_t> rows; // of each point
    PolarPoints polar;               // without the placeholders, and the points within the minimum range
    FiringSteps steps;
    std::vector<std::int32_t> placeholders = {};
    bool isStacked = false;        // it is of two sensors, whose rings had the same numbers
    bool hasGuessedHeight = false; // its pose is only on the sensor's axis

    // Its points lie on their beams, as they do unless it was corrected for motion.
    bool isRaw() const { return residualDeg < onBeam * 180 / pi / 2; }

    // True if the points of each ring are evenly spaced in azimuth, as those of a map are not.
    bool firesEvenly() const { return steps.spacing() == Spacing::Even; }

    // An HDL-64E's, stored ring after ring.
    bool looksLikeKitti() const;

    // The mean residual, in spacings of its beams. It is large from far away or from the plane of the ground,
    // where any rings are nearly cones, but all the same one.
    double blur() const;
};

// How far above the origin the beams start, at the median.
double typicalOffsetM(const std::vector<Beam>& beams);

using SweepPtr = std::shared_ptr<const Sweep>; // null for none

enum class RingField {
    IfItFits, // its rings must be cones about the sensor's axis
    Required, // taken at its word
};

constexpr double blurredDeg = 0.5; // motion correction bends rings by less; a map's are far worse

// Points within `minRangeM` make no row, and may be given any.
std::optional<Sweep> findSweep(const PointCloud& cloud, const Pose& sensor, RingField trust,
                               double minRangeM = 0);

// The same rings, with their beams fitted about another pose.
Sweep seenFrom(const PointCloud& cloud, const Sweep& sweep, const Pose& sensor);

} // namespace rangeloom
