// From texels to colours on the host, as shaders/ do on the screen. It needs no display.
#pragma once

#include "gpu/render/Texel.h"
#include "pipeline/live/LiveFrame.h"

#include <glm/vec4.hpp>

namespace rangeloom {

// 0xAARRGGBB, row after row. A pixel with no point is 0.
using Pixels = SharedArray<std::uint32_t>;

struct TexelGrid {
    const Texel* texels;
    int width, height;
};

struct Shading {
    Colouring colouring;
    double bias = 0;                               // the Legend's
    std::optional<std::uint32_t> highlighted = {}; // a colour, beside which all others are dimmed
};

// For one of the frame's two legends.
Shading shadingOf(const LiveFrame& frame, const Legend& legend, const Colouring& colouring);

// How far away the neighbours of eye-dome lighting are.
inline int lightingPxFor(int pointPx)
{
    return (pointPx + 1) / 2;
}

// With a `lightingPx` of 0 there is no lighting.
Pixels shadeView(const TexelGrid& view, const Shading& shading, int lightingPx);

// `window` is the part that is shown: its left, top, width and height, in pixels of the image.
Pixels shadeImage(const TexelGrid& image, const Shading& shading, const glm::dvec4& window, int width,
                  int height);

} // namespace rangeloom
