// From a value to its colour on the screen. shaders/picture.glsl does the same.
#pragma once

#include "core/Colours.h"

#include <span>

namespace rangeloom {

// The values at even steps along a colour map. Between two of them it is linear.
struct ColourScale {
    static constexpr int steps = 8;

    std::array<double, steps + 1> values{};

    static ColourScale even(const ColourLimits& limits);

    // Gives each step about as many of the ranges, which are in order and above 0. It ends at the limits.
    static ColourScale spread(std::span<const float> ranges, const ColourLimits& limits);

    ColourLimits limits() const { return {values.front(), values.back()}; }
    bool isEven() const;
    ColourScale shifted(double by) const;

    // From 0 to 1; the middle, if the scale has no length.
    double shareOf(double value) const;
    double valueAt(double share) const;

    bool operator==(const ColourScale&) const = default;
};

// What the user has chosen for a view.
struct ColourChoice {
    Colormap colormap = Colormap::Turbo;
    std::optional<ColourLimits> limits = {}; // by default the scale is fitted to the values
};

struct Colouring {
    Colormap colormap = Colormap::Turbo;
    ColourScale scale = {};

    bool operator==(const Colouring&) const = default;
};

// For the difference between a scan and its map.
Colouring differenceColouring(double limitM);

// The colour map without its darkest end, which would pass for the background or an empty pixel.
const ColourTable& screenColours(Colormap colormap);

// Beside highlighted points, the others keep this much of their brightness.
constexpr float dimmedBrightness = 0.5f;

} // namespace rangeloom
