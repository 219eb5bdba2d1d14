// How directions map to pixels: evenly spaced rows, or one row for each beam.
#pragma once

#include "core/Settings.h"

#include <glm/vec3.hpp>

#include <cmath>

namespace rl {

// A cone about the vertical axis: at horizontal distance rho its points have
// z = offset + rho * tan(elevation). Seen from the origin that is e = elevation + offset / r, nearly.
struct Beam {
    double elevationDeg = 0;
    double offsetM = 0;
    std::optional<int> ring = {}; // its number in the scans' ring field

    double slope() const;
    double elevationDegAt(double rhoM) const; // as seen from the origin
    bool operator==(const Beam&) const = default;
};

struct SensorModel {
    int width = int(settings::width.initial);
    int height = int(settings::height.initial);
    double fovUpDeg = settings::fovUp.initial; // with beams: the outer edges of the first and last rows
    double fovDownDeg = settings::fovDown.initial;
    double minRangeM = 0;
    double maxRangeM = INFINITY;
    Outside outside = Outside::Drop;
    std::vector<Beam> beams = {}; // highest first; empty for even rows

    // Also sets the height, and a view that ends half a spacing beyond the outer beams.
    void setBeams(std::vector<Beam> newBeams);

    // Throws UsageError.
    void validate() const;

    std::int64_t pixels() const { return std::int64_t(width) * height; }

    // Whole numbers are the edges of pixels: the centre of the first is 0.5.
    double azimuthDeg(double column) const { return 180 - 360 * column / width; }
    double elevationDeg(double row) const;

    bool operator==(const SensorModel&) const = default;
};

// Turns a pixel and a range back into a point in the sensor's frame, through the pixel's centre.
class Unprojector {
public:
    explicit Unprojector(const SensorModel& model);
    glm::dvec3 point(int row, int column, double rangeM) const;

private:
    struct Direction {
        double cos, sin, offsetM;
    };
    std::vector<Direction> m_rows, m_columns;
};

} // namespace rl
