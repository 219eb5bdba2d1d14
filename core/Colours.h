// Colour maps, class colours and colour fields. A colour is 0xRRGGBB.
#pragma once

#include "core/Field.h"
#include "core/Settings.h"

namespace rl {

using ColourTable = std::array<std::uint32_t, 256>;

// The values at the two ends of a colour map.
struct ColourLimits {
    double low = 0;
    double high = 1;

    ColourLimits symmetric() const; // about zero, for signed values
    bool operator==(const ColourLimits&) const = default;
};

// An empty pixel: a dark slate that no colour map contains.
constexpr std::uint32_t emptyColour = 0x141a26;

const ColourTable& colourTable(Colormap colormap);

// The colour of a SemanticKITTI class.
std::uint32_t classColour(int label);

bool isClassLabel(const Field& field);
bool isColour(const Field& field);       // three bytes to a row, as the functions below give
bool isPackedColour(const Field& field); // PCL's "rgb" or "rgba"
bool hasColourComponents(const std::vector<Field>& fields); // "red", "green" and "blue"
Field unpackColour(const Field& packed);
Field joinColourComponents(const std::vector<Field>& fields);

// The colours of a field that has its own (classes, rgb), or nothing for one that needs a colour map.
std::optional<Buffer<std::uint32_t>> ownColours(const Field& field);

// An 8-bit picture of a channel, three bytes to a pixel. Unset limits become those of the values.
Field colourise(const Field& channel, const Buffer<std::int32_t>& mask, Colormap colormap,
                std::optional<ColourLimits>& limits);

} // namespace rl
