// What a cloud itself suggests about each point's beam, in whatever frame its points are: a field, the rows
// of an organised cloud, or an order that repeats with each firing. Only the geometry can confirm it.
#pragma once

#include "sensor/BeamFit.h"

#include <functional>

namespace rangeloom {

enum class RingSource { Field, Grid, Period, Order, Elevations };

struct RingLabels {
    RingSource source;
    std::string description;                // "the field 'ring'"
    std::function<double(std::int64_t)> of; // each point's label
    const Field* field = nullptr;           // that `of` reads, if it reads one
};

// Those of the fields, and then those of the rows and the columns of an organised cloud.
std::vector<RingLabels> statedRingLabels(const PointCloud& cloud);

// For points stored firing after firing, with none left out.
std::optional<RingLabels> periodicRingLabels(const PointCloud& cloud);

// A ring for each label that a valid point has. Nothing unless they are whole numbers, and few enough.
std::optional<FoundRings> ringsFromLabels(const PolarPoints& polar, const RingLabels& labels);

} // namespace rangeloom
