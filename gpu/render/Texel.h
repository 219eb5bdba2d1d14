// What the window's shaders draw. C++17, for nvcc.
#pragma once

#include <cstdint>

namespace rangeloom {

// A pixel for the shaders. `value` holds the bits of a float for the colour map, or a colour as
// 0xFFRRGGBB, which as a float would be NaN or below -1e38.
struct alignas(8) Texel {
    float range; // -1 where empty
    std::uint32_t value;
};

constexpr std::uint32_t literalColour = 0xFF000000;

enum class PointStatus { Kept, Hidden, Outside, Invalid };

constexpr std::uint32_t keptColour = 0x4cd08a, hiddenColour = 0xf5b83d, outsideColour = 0xb06cf0;
constexpr std::uint32_t unknownColour = 0x59616e;

// No colour map has this magenta. A selection stands out because all else is then dimmed.
constexpr std::uint32_t removedColour = 0xff2bd6, selectedColour = 0xfff35c;

} // namespace rangeloom
