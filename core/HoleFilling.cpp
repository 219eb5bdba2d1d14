#include "core/HoleFilling.h"

#include "core/Unprojector.h"

#include <numeric>

namespace rangeloom {
namespace {

// The filled pixels on the two sides of a hole, and how many steps away each is.
struct HoleSides {
    std::array<int, 2> pixels, steps;
    std::array<float, 2> ranges;

    bool areOneSurface() const
    {
        constexpr float largestShare = 0.1f; // of the range, as for normals
        return std::abs(ranges[0] - ranges[1]) <= largestShare * std::min(ranges[0], ranges[1]);
    }
};

std::optional<HoleSides> sidesOfHole(const HostImage& image, int row, int column, int rowStep, int columnStep,
                                     int longestHole)
{
    const SensorModel& model = image.model;
    HoleSides sides{};
    for (int side = 0; side < 2; ++side) {
        for (int& step = sides.steps[side]; sides.ranges[side] <= 0;) {
            ++step;
            const int r = row + (2 * side - 1) * step * rowStep,
                      c = column + (2 * side - 1) * step * columnStep;
            if (sides.steps[0] + std::max(1, sides.steps[1]) > longestHole + 1 || r < 0 ||
                r >= model.height || (!model.isFullTurn() && (c < 0 || c >= model.width)))
                return std::nullopt;
            sides.pixels[side] = r * model.width + (c + longestHole * model.width) % model.width;
            sides.ranges[side] = image.range[sides.pixels[side]];
        }
    }
    return sides;
}

struct Invention {
    int source; // the pixel whose fields it takes
    float rangeM;
};

// On a surface the range is interpolated. At the edge of an object it is the background's, since a range
// between the two would be a point in mid-air.
std::optional<Invention> inventPixel(const HostImage& image, int row, int column)
{
    constexpr int longestAlongRow = 3, longestAlongColumn = 1; // rows lie farther apart than columns
    const std::optional<HoleSides> across = sidesOfHole(image, row, column, 0, 1, longestAlongRow);
    for (const auto& sides : {across, sidesOfHole(image, row, column, 1, 0, longestAlongColumn)}) {
        if (sides && sides->areOneSurface()) {
            const auto [before, after] = sides->steps;
            return Invention{sides->pixels[after < before],
                             (sides->ranges[0] * float(after) + sides->ranges[1] * float(before)) /
                                 float(before + after)};
        }
    }
    if (!across)
        return std::nullopt;
    const bool farther = across->ranges[1] > across->ranges[0];
    return Invention{across->pixels[farther], across->ranges[farther]};
}

} // namespace

HostImage withHolesFilled(const HostImage& image)
{
    if (!image.invented.empty())
        return image;
    const SensorModel& model = image.model;
    HostImage result = image;
    result.range = SharedArray<float>(image.range.size());
    std::copy(image.range.begin(), image.range.end(), result.range.begin());
    result.invented = SharedArray<std::uint8_t>(image.range.size(), 0);
    const SharedArray<std::int32_t> sources(image.range.size());
    std::iota(sources.begin(), sources.end(), 0);
    for (int pixel = 0; pixel < model.pixels(); ++pixel) {
        if (const auto invention = image.index[pixel] < 0
                                       ? inventPixel(image, pixel / model.width, pixel % model.width)
                                       : std::nullopt) {
            sources[pixel] = invention->source;
            result.range[pixel] = invention->rangeM;
            result.invented[pixel] = 1;
        }
    }
    if (!image.normals.empty())
        result.normals = {Field::wrap("", image.normals, 3).gathered(sources).storage, image.normals.size()};
    if (image.points.size > 0) {
        result.points = image.points.gathered(sources);
        const Unprojector unprojector(model);
        for (int pixel = 0; pixel < model.pixels(); ++pixel) {
            if (result.invented[pixel])
                result.points.setPoint(pixel, image.pose * unprojector.point(pixel / model.width,
                                                                             pixel % model.width,
                                                                             result.range[pixel]));
        }
    }
    std::vector<Field> fields{Field::wrap(fillMaskChannel, result.invented)};
    for (const Field& field : result.points.fields)
        addUnique(fields, field);
    result.points.fields = fields;
    return result;
}

} // namespace rangeloom
