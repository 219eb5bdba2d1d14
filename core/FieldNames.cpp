#include "core/FieldNames.h"

#include "core/Limits.h"
#include "core/Text.h"

namespace rangeloom {
std::vector<const Field*> fieldsNamed(const std::vector<Field>& fields,
                                      std::initializer_list<std::string_view> names)
{
    constexpr std::string_view prefix = "scalar";
    std::vector<const Field*> found;
    for (const std::string_view name : names) {
        for (const Field& field : fields) {
            const std::string plain = joined(words(lowered(field.name), "_ "), "");
            if (field.count == 1 && plain.substr(plain.starts_with(prefix) ? prefix.size() : 0) == name)
                found.push_back(&field);
        }
    }
    return found;
}

std::vector<const Field*> ringFields(const std::vector<Field>& fields)
{
    return fieldsNamed(fields,
                       {"ring", "channel", "lasernumber", "laserid", "ringid", "ringindex", "channelid",
                        "laser", "beam", "beamid", "layer", "layerid", "line", "lineid", "scanline", "row"});
}

bool holdsRingNumbers(const Field& field)
{
    return field.type.visit([&](auto zero) {
        const auto* values = field.data<decltype(zero)>();
        return std::all_of(values, values + field.rows, [](double value) {
            return value >= 0 && value < limits::beams && value == int(value);
        });
    });
}

const Field* intensityField(const std::vector<Field>& fields)
{
    if (const Field* exact = findField(fields, "intensity"); exact && exact->count == 1)
        return exact;
    const std::vector<const Field*> found = fieldsNamed(
        fields, {"intensity", "intensities", "i", "remission", "reflectance", "reflectivity", "signal"});
    return found.empty() ? nullptr : found[0];
}

const Field* pointTimeField(const std::vector<Field>& fields)
{
    const std::vector<const Field*> found =
        fieldsNamed(fields, {"time", "t", "timestamp", "timestamps", "stamp", "stamps", "offsettime",
                             "timeoffset", "gpstime"});
    return found.empty() ? nullptr : found[0];
}

} // namespace rangeloom
