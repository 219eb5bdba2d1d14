// How directions map to pixels: evenly spaced rows, or one row for each of a LiDAR's beams.
// docs/formats.md has the formulas, and docs/sensors.md the presets.
#pragma once

#include "rangeloom/Error.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace rangeloom {

// One laser of a spinning LiDAR. At a horizontal distance rho, its points have
// z = offsetM + rho * tan(elevationDeg), and those of a column have the azimuth of its centre plus
// phaseDeg + asin(sidewaysM / rho).
struct RANGELOOM_API Beam {
    double elevationDeg = 0;
    double offsetM = 0;
    std::optional<int> ring = {}; // its number in the scans' ring field
    double phaseDeg = 0;
    double sidewaysM = 0; // to the left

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
    double fovLeftDeg = 180;      // the azimuth of the first column's outer edge. Left is positive
    double fovRightDeg = -180;    // if it is the greater, the columns cross the seam behind the sensor
    int layers = 1;       // the image holds each pixel's nearest point, then its second nearest, and so on
    int slideColumns = 0; // how far the points of a Cloud may move along their row, to a free pixel

    // The preset or file that it came from, for messages. save() and == ignore it.
    std::string source = {};

    // What a maker's calibration file leaves open. project() and fitSensor() settle it from the sweep.
    // save() and == ignore it.
    struct Unsettled {
        bool widthIsOpen = false;
        double otherFrameM = 0; // how much greater every offset is in the maker's other frame
    } unsettled = {};

    // Such as "semantickitti" or "vlp16". Throws UsageError, listing the presets, for any other name.
    static SensorModel preset(const std::string& name);
    static std::vector<std::string> presetNames();

    // A sensor .json. load() also takes the .json beside an exported .npy, and a maker's calibration file:
    // Ouster's .json, Velodyne's .yaml or Hesai's .csv.
    static SensorModel load(const Path& path);
    void save(const Path& path) const;

    // load() for the name of such a file, and otherwise preset().
    static SensorModel named(const std::string& presetOrFile);

    // Takes the beams in any order. Also sets the height, and a view that ends half a beam spacing beyond the
    // outer beams.
    void setBeams(std::vector<Beam> newBeams);

    // Throws UsageError.
    void validate() const;

    std::int64_t pixels() const { return std::int64_t(width) * height; } // of one layer
    std::int64_t pixelsOfAllLayers() const { return layers * pixels(); }

    // The angle from the left edge to the right one.
    double spanDeg() const { return fovLeftDeg - fovRightDeg + (fovLeftDeg < fovRightDeg ? 360 : 0); }
    double columnsPerTurn() const { return width * 360 / spanDeg(); }
    bool isFullTurn() const { return spanDeg() == 360; }

    // Whole numbers are the edges of pixels: the centre of the first is 0.5. Past the seam, an azimuth goes
    // on below -180.
    double azimuthDeg(double column) const { return fovLeftDeg - spanDeg() * column / width; }
    double elevationDeg(double row) const;

    bool operator==(const SensorModel& other) const;
    bool operator!=(const SensorModel& other) const { return !(*this == other); }
};

} // namespace rangeloom
