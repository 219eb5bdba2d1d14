#include "core/HostImage.h"

#include "core/Colours.h"
#include "core/FieldNames.h"
#include "core/Unprojector.h"
#include "core/UsualFields.h"

#include <glm/geometric.hpp>

namespace rangeloom {
namespace {

constexpr std::array<std::string_view, 6> builtInChannels{"range", "x", "y", "z", "index", "normal"};

std::vector<Field> asChannels(std::vector<Field> fields)
{
    for (Field& field : fields)
        field.name.insert(0, isBuiltInChannel(field.name) ? "field_" : "");
    return fields;
}

} // namespace

bool isBuiltInChannel(const std::string& name)
{
    return std::find(builtInChannels.begin(), builtInChannels.end(), lowered(name)) != builtInChannels.end();
}

bool isMaskChannel(const std::vector<Field>& fields, const std::string& name)
{
    return lowered(name) == "mask" && !findField(fields, name);
}

SharedArray<std::int32_t> HostImage::occupancy() const
{
    if (invented.empty())
        return index;
    SharedArray<std::int32_t> result(index.size());
    for (std::int64_t i = 0; i < index.size(); ++i)
        result[i] = index[i] + invented[i];
    return result;
}

Field HostImage::xyz() const
{
    const Pose toSensor = Pose{pose.axes}.inverse();
    Field result = Field::make<float>("xyz", points.size, 3);
    for (std::int64_t i = 0; i < points.size; ++i) {
        const glm::vec3 point = toSensor * (points.point(i) - positionOf(pose));
        std::copy_n(&point.x, 3, result.data<float>() + 3 * i);
    }
    return result;
}

Field HostImage::channel(const std::string& name) const
{
    const std::string key = lowered(name);
    if (key == "range")
        return Field::wrap(key, range);
    if (key == "index")
        return Field::wrap(key, index);
    if (key == "normal")
        return Field::wrap(key, normals, 3);
    if (isBuiltInChannel(key)) {
        const Field all = xyz();
        Field axis = Field::make<float>(key, all.rows);
        for (std::int64_t i = 0; i < all.rows; ++i)
            axis.data<float>()[i] = all.data<float>()[3 * i + (key[0] - 'x')];
        return axis;
    }
    if (isMaskChannel(points.fields, name)) {
        const SharedArray<std::uint8_t> mask(range.size());
        std::ranges::transform(range, mask.begin(), [](float rangeM) { return rangeM >= 0; });
        return Field::wrap(key, mask);
    }
    requireChannel(points.fields, name);
    Field field = fieldChannel(points.fields, name).value();
    if (isColour(field)) { // a colour packed as a float is NaN where empty, which is not black
        for (std::int64_t i = 0; i < field.rows; ++i)
            std::fill_n(field.data<std::uint8_t>() + 3 * i, range[i] < 0 ? 3 : 0, 0);
    }
    return field;
}

ImageParts partsForChannels(const std::vector<std::string>& names)
{
    ImageParts parts;
    for (const std::string& name : names) {
        const std::string key = lowered(name);
        parts.points |= key != "range" && key != "index" && key != "normal";
        parts.normals |= key == "normal";
    }
    return parts;
}

std::vector<std::string> channelNames(const std::vector<Field>& fields)
{
    std::vector<std::string> names(builtInChannels.begin(), builtInChannels.end());
    for (const Field& field : asChannels(fields))
        names.push_back(field.name);
    if (colourComponents(fields) && !findField(fields, "rgb"))
        names.emplace_back("rgb");
    return names;
}

std::optional<Field> fieldChannel(const std::vector<Field>& fields, const std::string& name)
{
    const std::vector<Field> channels = asChannels(fields);
    if (const Field* field = findField(channels, name))
        return isPackedColour(*field) ? unpackColour(*field) : *field;
    if (const auto components = lowered(name) == "rgb" ? colourComponents(fields) : std::nullopt)
        return joinColourComponents(*components);
    if (const Field* field = lowered(name) == "intensity" ? intensityField(fields) : nullptr)
        return *field;
    return std::nullopt;
}

void requireChannel(const std::vector<Field>& fields, const std::string& name)
{
    const std::vector<std::string> names = channelNames(fields);
    const auto isNamed = [&](const std::string& each) { return lowered(each) == lowered(name); };
    if (std::none_of(names.begin(), names.end(), isNamed) && !isNamed("mask") &&
        !(isNamed("intensity") && intensityField(fields)))
        fail("there is no channel {}; choose one of {}{}", excerpt(name), joined(names),
             findField(fields, "mask") ? "" : ", mask");
}

RoundTripError roundTripError(const HostImage& image)
{
    const Unprojector unprojector(image.model);
    RoundTripError error;
    for (int row = 0, pixel = 0; row < image.model.layers * image.model.height; ++row) {
        for (int column = 0; column < image.model.width; ++column, ++pixel) {
            if (image.index[pixel] < 0)
                continue;
            const glm::dvec3 back =
                image.pose * unprojector.point(row % image.model.height, column, image.range[pixel]);
            const double distance = glm::distance(back, image.points.point(pixel));
            error.meanM += distance;
            error.maxM = std::max(error.maxM, distance);
        }
    }
    error.meanM /= double(std::max<std::int64_t>(1, image.counts.kept));
    return error;
}

} // namespace rangeloom
