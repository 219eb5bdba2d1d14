// What a figure shows besides its LiveRequest, for the window and for `render`. ui/figure/ draws it.
#pragma once

#include "pipeline/live/Colouring.h"

#include <glm/vec3.hpp>

#include <set>

namespace rangeloom {

enum class FigureViews { Cloud, Image, Both };
enum class Background { White, Dark, Clear };
enum class Decoration { Axes, ColourBar, ScaleBar, Sensor };

// It looks at a target from a distance, with z up.
struct OrbitCamera {
    glm::dvec3 target{0.0};
    double yawDeg = 28, pitchDeg = 30, distanceM = 50;
};

struct FigureOptions {
    FigureViews views = FigureViews::Cloud;
    int width = 1920, height = 1080;
    Background background = Background::White;
    std::set<Decoration> decorations = {Decoration::Axes, Decoration::ColourBar, Decoration::ScaleBar,
                                        Decoration::Sensor};
    std::optional<OrbitCamera> camera = {}; // by default the one that the window opens with
    std::optional<int> pointPx = {};        // by default it follows the figure's size
    bool isFlat = false;                    // with no eye-dome lighting
    ColourChoice viewColours = {}, imageColours = {};
    double differenceLimitM = 1;
    std::array<double, 4> imagePart{0, 0, 1, 1}; // left, top, width and height, as shares of the range image

    bool has(Decoration decoration) const { return decorations.contains(decoration); }
};

namespace settings {

// clang-format off
constexpr Setting figureSide{"FigureOptions::size", "Size", "px", "The figure's width and height, in pixels", 64, 16384, 1920, 0};
constexpr Setting figurePoint{"FigureOptions::pointPx", "Point size", "px", "The size of a point in the 3D view, in pixels; by default it follows the figure's size", 1, 32, 2, 0};
constexpr Setting differenceLimit{"FigureOptions::differenceLimitM", "Difference", "m", "The distance from a scan's surface at the ends of the difference's colours, in metres; red where the map is nearer", 0.01, 1000, 1, 2};
constexpr Setting shownLayer{"LiveRequest::layer", "Layer", "", "The layer that is shown: 1 has each pixel's nearest point", 1, limits::layers, 1, 0};

constexpr Choice<FigureViews, 3> figureViews{"FigureOptions::views", "Shows", "The 3D view, the range image, or one above the other", {"3d", "image", "both"}};
constexpr Choice<Background, 3> background{"FigureOptions::background", "Background", "Clear is transparent, with dark text", {"white", "dark", "clear"}};
constexpr Choice<Decoration, 4> decoration{"FigureOptions::decorations", "With", "Leave these out of the figure, or all of them", {"axes", "colorbar", "scalebar", "sensor"}};
// clang-format on

} // namespace settings

} // namespace rangeloom
