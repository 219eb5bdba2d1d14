#include "core/ChannelStack.h"

#include "core/Error.h"
#include "core/LabelTables.h"
#include "core/Limits.h"
#include "core/Text.h"

namespace rangeloom {
namespace {

int componentsOf(const std::string& key, const std::string& name, const std::vector<Field>& fields)
{
    if (isBuiltInChannel(key))
        return key == "normal" ? 3 : 1;
    if (const Field* plain = findField(fields, name); plain && key == "intensity")
        return plain->count;
    requireChannel(fields, name);
    std::vector<Field> shapes = fields;
    for (Field& shape : shapes)
        shape.rows = 0;
    const std::optional<Field> field = fieldChannel(shapes, name);
    return field ? field->count : 1;
}

float statisticOf(const std::vector<double>& values, const char* option, const Plane& plane, size_t place,
                  size_t channels, size_t planes)
{
    if (values.size() != 1 && values.size() != channels && values.size() != planes)
        fail<UsageError>("{} takes one number, or one for each of the {}{}; not {}", option,
                         counted(std::int64_t(channels), "channel"),
                         planes == channels ? "" : fmt::format(" or their {} planes", planes), values.size());
    return float(values[values.size() == 1 ? 0 : values.size() == planes ? place : size_t(plane.channel)]);
}

void setScales(std::vector<Plane>& planes, const StackOptions& options, const std::vector<Field>& fields)
{
    for (size_t i = 0; i < planes.size(); ++i) {
        PlaneScale scale{.empty = float(options.empty.value_or(0)),
                         .setsEmpty = options.empty || options.normalises()};
        if (!options.means.empty())
            scale.mean = statisticOf(options.means, "ExportOptions::means", planes[i], i,
                                     options.channels.size(), planes.size());
        if (!options.deviations.empty())
            scale.deviation = statisticOf(options.deviations, "ExportOptions::deviations", planes[i], i,
                                          options.channels.size(), planes.size());
        if (!std::isfinite(scale.mean) || !std::isfinite(scale.deviation) || !(scale.deviation > 0))
            fail<UsageError>("ExportOptions::means takes finite numbers, and ExportOptions::deviations those "
                             "above 0; {} has {} and {}",
                             excerpt(planes[i].name), scale.mean, scale.deviation);
        planes[i].scale = isMaskChannel(fields, planes[i].name) ? PlaneScale() : scale;
    }
}

HostImage withLabelsReplaced(HostImage image, const LabelTable& table, std::int32_t empty)
{
    const Field* stored = findField(image.points.fields, labelChannel);
    if (!stored || stored->count != 1)
        fail("ExportOptions::labelMap needs labels, and the cloud has none");
    const SharedArray<std::int32_t> values(stored->rows);
    for (std::int64_t i = 0; i < values.size(); ++i)
        values[i] = image.range[i] < 0 ? empty : table.at(stored->at(i));
    image.points.fields[stored - image.points.fields.data()] = Field::wrap(stored->name, values);
    return image;
}

} // namespace

std::vector<std::string> channelsNamed(const std::string& text, const std::vector<Field>& fields)
{
    const std::vector<std::string_view> names = words(text, ", ");
    if (names.empty() || findField(fields, text))
        return {text};
    return {names.begin(), names.end()};
}

std::vector<Plane> planesOf(const StackOptions& options, const std::vector<Field>& fields)
{
    std::vector<Plane> planes;
    std::vector<std::string> keys;
    for (const std::string& name : options.channels) {
        const std::string key = lowered(name);
        if (std::ranges::count(keys, key) > 0)
            fail<UsageError>("ExportOptions::channel names {} twice", excerpt(name));
        const int channel = int(keys.size()), components = componentsOf(key, name, fields);
        keys.push_back(key);
        if (std::ssize(planes) + components > limits::stackPlanes)
            fail<UsageError>("a stack of channels holds at most {} planes", limits::stackPlanes);
        for (int part = 0; part < components; ++part) {
            planes.push_back({components == 1   ? key
                              : key == "normal" ? fmt::format("normal_{}", "xyz"[part])
                                                : fmt::format("{}_{}", key, part),
                              channel, part});
        }
    }
    setScales(planes, options, fields);
    return planes;
}

std::vector<std::string> stackChannels(const HostImage& image, const StackOptions& options,
                                       const std::vector<Plane>& planes, float* out)
{
    std::vector<std::string> rounded;
    const std::int64_t pixels = image.range.size();
    Field channel;
    for (const Plane& plane : planes) {
        if (plane.component == 0)
            channel = image.channel(options.channels[plane.channel]);
        if (plane.component >= channel.count)
            fail("the scans differ in how many values a point has in {}", excerpt(channel.name));
        bool losesDigits = false;
        channel.type.visit([&](auto zero) {
            const auto* values = channel.data<decltype(zero)>() + plane.component;
            for (std::int64_t i = 0; i < pixels; ++i) {
                const auto value = values[i * channel.count];
                losesDigits |= std::abs(double(float(value)) - double(value)) > 1e-3;
                out[i] = plane.scale(float(value), image.range[i] >= 0);
            }
        });
        if (losesDigits)
            rounded.push_back(plane.name);
        out += pixels;
    }
    return rounded;
}

HostImage withClasses(HostImage image, const LabelMap& map)
{
    return withLabelsReplaced(std::move(image), LabelTable(map, LabelTable::ToClasses), map.emptyClass());
}

HostImage withLabels(HostImage image, const LabelMap& map)
{
    return withLabelsReplaced(std::move(image), LabelTable(map, LabelTable::ToLabels), 0);
}

} // namespace rangeloom
