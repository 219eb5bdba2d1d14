#include "pipeline/live/Shading.h"

#include "core/Parallel.h"
#include "core/Portable.h"

#include <glm/glm.hpp>

namespace rangeloom {
namespace {

glm::dvec3 colourOfTexel(const Texel& texel, const Shading& shading)
{
    const ColourTable& table = screenColours(shading.colouring.colormap);
    const auto mapped = [&] {
        const double share = shading.colouring.scale.shareOf(bitCast<float>(texel.value) + shading.bias);
        return table[std::min(table.size() - 1, size_t(share * double(table.size())))];
    };
    const std::uint32_t colour = texel.value >= literalColour ? texel.value : mapped();
    const bool isDimmed = shading.highlighted && texel.value != (literalColour | *shading.highlighted);
    return glm::dvec3(colour >> 16 & 255, colour >> 8 & 255, colour & 255) *
           (isDimmed ? dimmedBrightness : 1.0);
}

std::uint32_t opaque(const glm::dvec3& colour)
{
    const glm::uvec3 levels(glm::round(colour));
    return 0xFF000000 | levels.r << 16 | levels.g << 8 | levels.b;
}

template <class ColourAt>
Pixels pixelsOf(int width, int height, const ColourAt& colourAt)
{
    Pixels pixels(std::int64_t(width) * height);
    parallelEach(height, [&](std::int64_t row) {
        for (int column = 0; column < width; ++column)
            pixels[row * width + column] = colourAt(int(row), column);
    });
    return pixels;
}

// What one pixel of the picture covers along one axis of the image. Where the image is enlarged, that is the
// one pixel under its centre.
struct Cover {
    double from, to;

    Cover(double centre, double length, int size)
    {
        const double middle = length > 1 ? centre : std::floor(centre) + 0.5,
                     half = std::max(1.0, length) / 2;
        from = std::clamp(middle - half, 0.0, size - 1.0);
        to = std::clamp(middle + half, 1.0, double(size));
    }

    double shareOf(int pixel) const { return std::min(to, pixel + 1.0) - std::max(from, double(pixel)); }
};

} // namespace

Shading shadingOf(const LiveFrame& frame, const Legend& legend, const Colouring& colouring)
{
    if (frame.selectedPoints > 0)
        return {colouring, legend.bias, selectedColour};
    // A class may have nearly the colour of removed points, as SemanticKITTI's road has.
    if (legend.showsClasses && frame.removedPoints > 0 && !frame.request.hideRemoved)
        return {colouring, legend.bias, removedColour};
    return {colouring, legend.bias};
}

Pixels shadeView(const TexelGrid& view, const Shading& shading, int lightingPx)
{
    constexpr double mostStep = 0.04, strength = 24; // as in cloud.frag
    const auto at = [&](int row, int column) {
        return view.texels[std::int64_t(std::clamp(row, 0, view.height - 1)) * view.width +
                           std::clamp(column, 0, view.width - 1)];
    };
    return pixelsOf(view.width, view.height, [&](int row, int column) -> std::uint32_t {
        const Texel texel = at(row, column);
        if (texel.range < 0)
            return 0;
        double shade = 0;
        for (const Texel& other : {at(row - lightingPx, column), at(row + lightingPx, column),
                                   at(row, column - lightingPx), at(row, column + lightingPx)})
            shade += other.range < 0 ? 0 : std::clamp(1.0 - other.range / texel.range, 0.0, mostStep);
        return opaque(colourOfTexel(texel, shading) / (1 + strength * shade));
    });
}

Pixels shadeImage(const TexelGrid& image, const Shading& shading, const glm::dvec4& window, int width,
                  int height)
{
    const double stepAcross = window.z / width, stepDown = window.w / height;
    return pixelsOf(width, height, [&](int row, int column) -> std::uint32_t {
        const Cover across(window.x + (column + 0.5) * stepAcross, stepAcross, image.width);
        const Cover down(window.y + (row + 0.5) * stepDown, stepDown, image.height);
        glm::dvec4 sum(0.0);
        for (auto y = int(down.from); y < down.to; ++y) {
            for (auto x = int(across.from); x < across.to; ++x) {
                if (const Texel texel = image.texels[std::int64_t(y) * image.width + x]; texel.range >= 0)
                    sum += glm::dvec4(colourOfTexel(texel, shading), 1) * across.shareOf(x) * down.shareOf(y);
            }
        }
        return sum.a > 0 ? opaque(glm::dvec3(sum) / sum.a) : 0;
    });
}

} // namespace rangeloom
