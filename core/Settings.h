// The limits, default, label and help text of every option, declared once for the library, the window and
// the command line. An option's `name` is its C++ name; messages use it, and each front end translates it.
#pragma once

#include "core/Error.h"
#include "core/Limits.h"
#include "core/Text.h"
#include "rangeloom/Cleaning.h"
#include "rangeloom/Dataset.h"

#include <array>
#include <span>

namespace rangeloom {

struct Setting {
    const char* name;
    const char* label;
    const char* unit;
    const char* help;
    double min, max, initial;
    int decimals;

    bool allows(double value) const { return value >= min && value <= max; }

    // Throws UsageError unless the value is allowed.
    void check(double value) const;
    [[noreturn]] void refuse(std::string_view given) const;
};

// An option that names one value of an enum, in the enum's order. The first is the default.
template <class Enum, size_t Count>
struct Choice {
    const char* name;
    const char* label;
    const char* help;
    std::array<const char*, Count> names;

    const char* nameOf(Enum value) const { return names[size_t(value)]; }

    Enum parse(std::string_view text) const
    {
        for (size_t i = 0; i < Count; ++i) {
            if (lowered(text) == names[i])
                return Enum(i);
        }
        fail<UsageError>("{} takes one of {}, not {}", name, joined(names), excerpt(text));
    }
};

enum class Scene { Street, Cube };
enum class FlightPath { Orbit, Above, Street };
enum class Site { Street, Suburb, Room };
enum class Lidar { Hdl64, Vlp16, Hdl32, Os64, Os128, Dome, Mid360, Avia };

namespace settings {

// clang-format off
constexpr Setting points{"SceneSpec::points", "Points", "", "Generate this many points in place of a file, as 9000000 or 9M", 1, limits::points, 4e6, 0};
constexpr Setting seed{"SceneSpec::seed", "Seed", "", "The same seed generates the same points on every backend", 0, 2147483647, 1, 0};
constexpr Setting width{"ImageOptions::width", "Width", "px", "Columns, over the full turn unless the left or right edge is given", 1, limits::imageWidth, 0, 0};
constexpr Setting height{"ImageOptions::height", "Height", "px", "Rows, evenly spaced", 1, limits::imageHeight, 0, 0};
constexpr Setting fovUp{"ImageOptions::fovUpDeg", "Top", "°", "Elevation of the top edge, in degrees", -90, 90, 0, 2};
constexpr Setting fovDown{"ImageOptions::fovDownDeg", "Bottom", "°", "Elevation of the bottom edge, in degrees; negative below the horizon", -90, 90, 0, 2};
constexpr Setting fovLeft{"ImageOptions::fovLeftDeg", "Left", "°", "Azimuth of the left edge, in degrees; positive to the left of forward", -360, 360, 0, 2};
constexpr Setting fovRight{"ImageOptions::fovRightDeg", "Right", "°", "Azimuth of the right edge, in degrees; if it is the greater, the view crosses the seam behind the sensor", -360, 360, 0, 2};
constexpr Setting layers{"ImageOptions::layers", "Layers", "", "Keep this many of the nearest points of each pixel", 1, limits::layers, 1, 0};
constexpr Setting unit{"ExportOptions::unitM", "Unit", "m", "One step of a 16-bit PNG, in metres (default 1/256)", 1e-6, 1000, 0, 6};
constexpr Setting minRange{"ImageOptions::minRangeM", "Min range", "m", "Points at or nearer than this, in metres, are outside", 0, 1e6, 0, 2};
constexpr Setting maxRange{"ImageOptions::maxRangeM", "Max range", "m", "Points at or beyond this, in metres, are outside", 0, 1e6, 0, 2};
constexpr Setting binFloats{"ReadOptions::binFloats", "Floats a point", "", "Floats a point in a .bin file, where its contents do not tell", 3, 16, 0, 0};
constexpr Setting drive{"DriveSpec::scans", "Scans", "", "Simulate a drive of this many scans in place of a sequence", 1, 100000, 150, 0};
constexpr Setting speed{"DriveSpec::speedMps", "Speed", "m/s", "Of the simulated carrier, in metres a second (default 10, and 0.8 in the room)", 0, 50, 0, 2};
constexpr Setting gap{"DatasetOptions::gaps", "Gap", "", "A residual image compares a scan with the one this many frames earlier (default 1); several, as 1,2,4, are stacked", 1, 10000, 0, 0};
constexpr Setting voxel{"MergeOptions::voxelM", "Voxel", "m", "Keep the first point in each cube of this size, in metres", 0.001, 1000, 0, 3};
constexpr Setting margin{"CleanThresholds::marginM", "Margin", "m", "A ray has passed a point if it returned from this much farther, in metres, plus 1% of the range; by default it follows the measured pose error", 0.01, 10, 0, 2};
constexpr Setting poseMargin{"MergeOptions::marginM", "Margin", "m", "Refuse poses under which the scans disagree by more than this, in metres", margin.min, margin.max, MergeOptions().marginM, 2};
constexpr Setting carrier{"ScanOptions::carrier", "Carrier", "m", "A side of the box around what carries the sensor, in the scans' own frame", -100, 100, 1, 2};
constexpr Setting reach{"CleanThresholds::reachM", "Reach", "m", "A scan gives evidence up to this range, in metres", 1, 500, CleanThresholds().reachM, 0};
constexpr Setting vote{"CleanThresholds::votePercent", "Vote", "%", "An object is removed when this percentage of its observed points was seen through", 1, 100, CleanThresholds().votePercent, 0};
constexpr Setting neighbours{"VoteOptions::neighbours", "Neighbours", "", "How many pixels vote on a point's class: those whose ranges are nearest its own", 1, 16, VoteOptions().neighbours, 0};
constexpr Setting window{"VoteOptions::window", "Window", "px", "Among this many rows and columns around its pixel; odd, and 1 takes the pixel's own class", 1, 11, VoteOptions().window, 0};
constexpr Setting sigma{"VoteOptions::sigma", "Sigma", "px", "Of the Gaussian that favours the window's middle, in pixels", 0.01, 100, VoteOptions().sigma, 2};
constexpr Setting cutoff{"VoteOptions::cutoffM", "Cutoff", "m", "A pixel whose range is farther from the point's, in metres, does not vote; 0 is no limit", 0, 1e6, VoteOptions().cutoffM, 2};

constexpr Choice<Outside, 2> outside{"ImageOptions::outside", "Outside", "Points above or below the view are dropped, or clamped into the edge rows", {"drop", "clamp"}};
constexpr Choice<Rows, 3> rows{"ImageOptions::rows", "Rows", "One row a beam, or evenly spaced rows; auto takes beams for a single sweep", {"auto", "uniform", "beams"}};
constexpr Choice<Scene, 2> scene{"SceneSpec::scene", "Scene", "What to generate", {"street", "cube"}};
constexpr Choice<FlightPath, 3> flight{"FlightPath", "Flight", "Keep the camera moving, for measuring: round its target; or, with the sensor, from above or at street level", {"orbit", "above", "street"}};
constexpr Choice<Site, 3> site{"DriveSpec::site", "Site", "Where the drive is; the suburb has roofs, bridges, barriers, rails, wires and slow traffic", {"street", "suburb", "room"}};
constexpr Choice<Lidar, 8> lidar{"DriveSpec::lidar", "LiDAR", "The simulated sensor; the last two are non-repetitive", {"hdl64", "vlp16", "hdl32", "os1-64", "os1-128", "dome", "mid360", "avia"}};
constexpr Choice<BackendChoice, 3> backend{"BackendChoice", "Backend", "Where to compute; both give the same bits", {"auto", "cuda", "cpu"}};
constexpr Choice<Colormap, 5> colormap{"ExportOptions::colormap", "Colours", "The colour map; makes a .png an 8-bit picture", {"turbo", "viridis", "magma", "grey", "diverging"}};
constexpr Choice<PoseFrame, 3> poseFrame{"ScanOptions::poseFrame", "Poses in", "Whose poses these are; camera poses need Tr in calib.txt", {"auto", "camera", "lidar"}};
constexpr Choice<SequenceView, 4> view{"DatasetOptions::view", "Image of", "What to draw at each pose of a sequence", {"scan", "map", "difference", "residual"}};
// clang-format on

constexpr const char* losslessHelp =
    "Give every point of a sweep a pixel of its own, in the smallest image that does";

} // namespace settings

// Whether all its layers together are within the limits of an image.
bool isWithinImageLimits(const SensorModel& model);

// How a front end spells one of the library's names.
struct Term {
    std::string_view name, spelling;
};

// The message with every such name replaced.
std::string translated(std::string_view message, std::span<const Term> terms);

} // namespace rangeloom
