#include "core/Colours.h"

#include "core/Assets.h"
#include "core/Portable.h"

namespace rangeloom {
namespace {

std::uint32_t parseColour(std::string_view hex)
{
    std::uint32_t colour = 0;
    std::from_chars(hex.data(), hex.data() + hex.size(), colour, 16);
    return colour;
}

void putColour(const Field& picture, std::int64_t row, std::uint32_t colour)
{
    for (int i = 0; i < 3; ++i)
        picture.data<std::uint8_t>()[3 * row + i] = std::uint8_t(colour >> (16 - 8 * i));
}

ColourLimits limitsOf(const Field& channel, const SharedArray<std::int32_t>& mask)
{
    ColourLimits limits{INFINITY, -INFINITY};
    for (std::int64_t i = 0; i < channel.rows; ++i) {
        const double value = channel.at(i);
        if (mask[i] >= 0 && std::isfinite(value))
            limits = {std::min(limits.low, value), std::max(limits.high, value)};
    }
    return limits.low <= limits.high ? limits : ColourLimits();
}

std::uint32_t normalColour(const Field& normals, std::int64_t row)
{
    if (std::isnan(normals.at(row)))
        return emptyColour;
    const auto level = [&](int axis) { return std::uint32_t(127.5 * normals.at(row, axis) + 127.5); };
    return level(0) << 16 | level(1) << 8 | level(2);
}

} // namespace

ColourLimits symmetric(const ColourLimits& limits)
{
    const double reach = std::max(std::abs(limits.low), std::abs(limits.high));
    return {-reach, reach};
}

const ColourTable& colourTable(Colormap colormap)
{
    static const auto tables = [] {
        std::array<ColourTable, settings::colormap.names.size()> all{};
        for (size_t map = 0; map < all.size(); ++map) {
            const auto entries =
                words(asset(fmt::format("colormaps/{}.txt", settings::colormap.names[map])), " \r\n");
            for (size_t i = 0; i < all[map].size(); ++i)
                all[map][i] = parseColour(entries.at(i));
        }
        return all;
    }();
    return tables[size_t(colormap)];
}

std::uint32_t classColour(int label, const std::optional<LabelMap>& map)
{
    if (map && map->colours.contains(label))
        return map->colours.at(label);
    static const auto colours = [] {
        std::array<std::uint32_t, 512> all{};
        for (size_t i = 0; i < all.size(); ++i)
            all[i] = (hashBits(i) & 0xffffff) | 0x404040;
        for (std::string_view text = asset("classes.txt"); !text.empty();) {
            const auto row = words(takeLine(text));
            all.at(parseNumber<int>(row.at(0)).value()) = parseColour(row.at(1));
        }
        return all;
    }();
    return colours[unsigned(label) % colours.size()];
}

std::string className(int label, const std::optional<LabelMap>& map)
{
    if (map && map->names.contains(label))
        return map->names.at(label);
    for (std::string_view text = asset("classes.txt"); !text.empty();) {
        if (const auto row = words(takeLine(text)); parseNumber<int>(row.at(0)) == label)
            return std::string(row.at(2));
    }
    return fmt::format("class {}", label);
}

SharedArray<std::uint16_t> labelsIn(const Field& field)
{
    SharedArray<std::uint16_t> labels(field.rows);
    field.type.visit([&](auto zero) {
        const auto* values = field.data<decltype(zero)>();
        std::transform(values, values + field.rows, labels.begin(),
                       [](auto value) { return std::uint16_t(std::int64_t(value)); });
    });
    return labels;
}

bool isClassLabel(const Field& field)
{
    return lowered(field.name) == "label" && field.count == 1 && field.type.kind != 'F';
}

bool isColour(const Field& field)
{
    return lowered(field.name).starts_with("rgb") && field.count == 3 &&
           field.type == Scalar::of<std::uint8_t>();
}

bool isPackedColour(const Field& field)
{
    const std::string name = lowered(field.name);
    return (name == "rgb" || name == "rgba") && field.count == 1 && field.type.bytes == 4;
}

Field unpackColour(const Field& packed)
{
    Field colour = Field::make<std::uint8_t>(packed.name, packed.rows, 3);
    for (std::int64_t i = 0; i < packed.rows; ++i) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, packed.data() + 4 * i, 4);
        putColour(colour, i, bits);
    }
    return colour;
}

Field packColour(const Field& colour)
{
    return Field::wrap(colour.name, ownColours(colour).value());
}

std::optional<SharedArray<std::uint32_t>> ownColours(const Field& field, const std::optional<LabelMap>& map)
{
    const bool classes = isClassLabel(field);
    if (!classes && !isColour(field))
        return std::nullopt;
    SharedArray<std::uint32_t> colours(field.rows);
    const auto* bytes = field.data<std::uint8_t>();
    for (std::int64_t i = 0; i < field.rows; ++i) {
        colours[i] = classes ? classColour(int(std::fmod(field.at(i), 65536)), map)
                             : bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2];
    }
    return colours;
}

Field colourise(const Field& channel, const SharedArray<std::int32_t>& mask, Colormap colormap,
                std::optional<ColourLimits>& limits, const std::optional<LabelMap>& map)
{
    const auto own = ownColours(channel, map);
    const bool normals = channel.name == "normal";
    if (!limits)
        limits =
            colormap == Colormap::Diverging ? symmetric(limitsOf(channel, mask)) : limitsOf(channel, mask);
    const ColourTable& table = colourTable(colormap);
    const auto mapped = [&](double value) {
        const double place =
            limits->high > limits->low ? (value - limits->low) / (limits->high - limits->low) : 0.5;
        return std::isnan(value + place) ? emptyColour : table[size_t(std::clamp(place * 256, 0.0, 255.0))];
    };
    Field picture = Field::make<std::uint8_t>("rgb", channel.rows, 3);
    for (std::int64_t i = 0; i < channel.rows; ++i) {
        putColour(picture, i,
                  mask[i] < 0 ? emptyColour
                  : own       ? (*own)[i]
                  : normals   ? normalColour(channel, i)
                              : mapped(channel.at(i)));
    }
    return picture;
}

} // namespace rangeloom
