// How directions map to pixels: evenly spaced rows, or one row for each of a LiDAR's beams.
// docs/formats.md has the formulas and the presets.
#pragma once

#include "rangeloom/Error.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace rangeloom {

// One laser of a spinning LiDAR. At a horizontal distance rho, its points have
// z = offsetM + rho * tan(elevationDeg).
struct RANGELOOM_API Beam {
    double elevationDeg = 0;
    double offsetM = 0;
    std::optional<int> ring = {}; // its number in the scans' ring field

    double slope() const;                     // tan(elevationDeg)
    double elevationDegAt(double rhoM) const; // of its points at that distance, as seen from the origin

    bool operator==(const Beam& other) const;
    bool operator!=(const Beam& other) const { return !(*this == other); }
};

// What becomes of points above or below the view.
enum class Outside { Drop, Clamp };

struct RANGELOOM_API SensorModel {
    int width = 2048;
    int height = 64;
    double fovUpDeg = 90; // the top edge of the first row
    double fovDownDeg = -90;
    double minRangeM = 0;
    double maxRangeM = std::numeric_limits<double>::infinity();
    Outside outside = Outside::Drop;
    std::vector<Beam> beams = {}; // highest first; empty for even rows
    std::string source = {};      // the preset or file that it came from, for messages; never compared

    // Such as "semantickitti" or "vlp16". Throws UsageError, listing the presets, for any other name.
    static SensorModel preset(const std::string& name);
    static std::vector<std::string> presetNames();

    // A sensor .json. load() also takes the .json beside an exported .npy.
    static SensorModel load(const Path& path);
    void save(const Path& path) const;

    // Takes the beams in any order. Also sets the height, and a view that ends half a beam spacing beyond the
    // outer beams.
    void setBeams(std::vector<Beam> newBeams);

    // Throws UsageError.
    void validate() const;

    std::int64_t pixels() const { return std::int64_t(width) * height; }

    // Whole numbers are the edges of pixels: the centre of the first is 0.5.
    double azimuthDeg(double column) const { return 180 - 360 * column / width; }
    double elevationDeg(double row) const;

    bool operator==(const SensorModel& other) const;
    bool operator!=(const SensorModel& other) const { return !(*this == other); }
};

} // namespace rangeloom
