// Colour maps, class colours and colour fields. A colour is 0xRRGGBB.
#pragma once

#include "core/Field.h"
#include "core/Settings.h"

namespace rangeloom {

using ColourTable = std::array<std::uint32_t, 256>;

// The smallest limits about zero that hold the given ones, for signed values.
ColourLimits symmetric(const ColourLimits& limits);

// An empty pixel: a dark slate that no colour map contains.
constexpr std::uint32_t emptyColour = 0x141a26;

const ColourTable& colourTable(Colormap colormap);

// The colour of a label: the map's, or else SemanticKITTI's.
std::uint32_t classColour(int label, const std::optional<LabelMap>& map = {});
// Its name likewise, such as "fence"; or else "class 7".
std::string className(int label, const std::optional<LabelMap>& map = {});

// The low 16 bits of each value of a field of whole numbers.
SharedArray<std::uint16_t> labelsIn(const Field& field);

bool isClassLabel(const Field& field);
bool isColour(const Field& field);       // three bytes to a row, as the functions below give
bool isPackedColour(const Field& field); // PCL's "rgb" or "rgba"
Field unpackColour(const Field& packed);
Field packColour(const Field& colour);

// The colours of a field that has its own (classes, rgb), or nothing for one that needs a colour map.
std::optional<SharedArray<std::uint32_t>> ownColours(const Field& field,
                                                     const std::optional<LabelMap>& map = {});

// An 8-bit picture of a channel, three bytes to a pixel. Unset limits become those of the values.
Field colourise(const Field& channel, const SharedArray<std::int32_t>& mask, Colormap colormap,
                std::optional<ColourLimits>& limits, const std::optional<LabelMap>& map = {});

} // namespace rangeloom
