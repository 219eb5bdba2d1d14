// Every option's flag, label, limits and default, declared once for the window and the command line.
#pragma once

#include "core/Error.h"
#include "core/Limits.h"
#include "core/Text.h"

#include <array>

namespace rl {

struct Setting {
    const char* flag;
    const char* label;
    const char* unit;
    const char* help;
    double min, max, initial;
    int decimals;

    bool allows(double value) const { return value >= min && value <= max; }

    // Reads "64", "0.5" or, for whole numbers, "9M" and "1e6". Throws UsageError.
    double parse(std::string_view text) const;
};

// An option that names one value of an enum, in the enum's order. The first is the default.
template <class Enum, size_t Count>
struct Choice {
    const char* flag;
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
        fail<UsageError>("{} takes one of {}, not {}", flag, joined(names), excerpt(text));
    }
};

enum class Outside { Drop, Clamp };
enum class Rows { Auto, Uniform, Beams };
enum class Scene { Street, Cube };
enum class BackendChoice { Auto, Cuda, Cpu };
enum class Colormap { Turbo, Viridis, Magma, Grey, Diverging };
enum class ImageFormat { Npy, Npz, Png, Tif, Pcd };
enum class PoseFrame { Auto, Camera, Lidar };
enum class SequenceView { Scan, Map, Difference, Residual };

namespace settings {

// clang-format off
constexpr Setting points{"--random", "Points", "", "Generate this many points in place of a file, as 9000000 or 9M", 1, limits::points, 4e6, 0};
constexpr Setting seed{"--seed", "Seed", "", "The same seed generates the same points on every backend", 0, 2147483647, 1, 0};
constexpr Setting width{"--width", "Width", "px", "Columns over the full turn", 1, limits::imageWidth, 2048, 0};
constexpr Setting height{"--height", "Height", "px", "Rows, evenly spaced", 1, limits::imageHeight, 64, 0};
constexpr Setting fovUp{"--fov-up", "Top", "°", "Elevation of the top edge, in degrees", -90, 90, 90, 2};
constexpr Setting fovDown{"--fov-down", "Bottom", "°", "Elevation of the bottom edge, in degrees; negative below the horizon", -90, 90, -90, 2};
constexpr Setting minRange{"--min-range", "Min range", "m", "Points at or nearer than this, in metres, are outside", 0, 1e6, 0, 2};
constexpr Setting maxRange{"--max-range", "Max range", "m", "Points at or beyond this, in metres, are outside", 0, 1e6, 0, 2};
constexpr Setting binFloats{"--bin-floats", "Floats a point", "", "Floats a point in a .bin file, where its contents do not tell", 3, 6, 0, 0};
constexpr Setting drive{"--drive", "Scans", "", "Simulate a drive of this many scans in place of a sequence", 1, 100000, 150, 0};
constexpr Setting gap{"--gap", "Gap", "", "A residual image compares a scan with the one this many frames earlier", 1, 10000, 1, 0};
constexpr Setting voxel{"--voxel", "Voxel", "m", "Keep the first point in each cube of this size, in metres", 0.001, 1000, 0, 3};
constexpr Setting margin{"--margin", "Margin", "m", "A scan sees through a point that is nearer than its returns by this, in metres, plus 1% of the range", 0.01, 10, 0.2, 2};
constexpr Setting reach{"--reach", "Reach", "m", "A scan gives evidence up to this range, in metres", 1, 500, 60, 0};
constexpr Setting vote{"--vote", "Vote", "%", "An object is removed when this percentage of its observed points was seen through", 1, 100, 30, 0};
constexpr Setting benchPoints{"--max-points", "Up to", "", "The largest cloud to time; less where memory is short", 1000, limits::points, 1e9, 0};

constexpr Choice<Outside, 2> outside{"--outside", "Outside", "Points above or below the view are dropped, or clamped into the edge rows", {"drop", "clamp"}};
constexpr Choice<Rows, 3> rows{"--rows", "Rows", "One row a beam, or evenly spaced rows; auto takes beams for a single sweep", {"auto", "uniform", "beams"}};
constexpr Choice<Scene, 2> scene{"--scene", "Scene", "What to generate", {"street", "cube"}};
constexpr Choice<BackendChoice, 3> backend{"--backend", "Backend", "Where to compute; both give the same bits", {"auto", "cuda", "cpu"}};
constexpr Choice<Colormap, 5> colormap{"--colormap", "Colours", "The colour map; makes a .png an 8-bit picture", {"turbo", "viridis", "magma", "grey", "diverging"}};
constexpr Choice<ImageFormat, 5> format{"--format", "Format", "The format of images written to a folder", {"npy", "npz", "png", "tif", "pcd"}};
constexpr Choice<PoseFrame, 3> poseFrame{"--poses-in", "Poses in", "Whose poses these are; camera poses need Tr in calib.txt", {"auto", "camera", "lidar"}};
constexpr Choice<SequenceView, 4> view{"--view", "Image of", "What to draw at each pose of a sequence", {"scan", "map", "difference", "residual"}};
// clang-format on

} // namespace settings
} // namespace rl
