#include "core/Field.h"

#include "core/Portable.h"
#include "core/Text.h"

#include <cstring>
#include <limits>

namespace rangeloom {

bool Scalar::exists() const
{
    const bool wide = bytes == 4 || bytes == 8;
    return kind == 'F' ? wide : (kind == 'I' || kind == 'U') && (wide || bytes == 1 || bytes == 2);
}

std::string Scalar::name() const
{
    return (kind == 'F' ? "float" : kind == 'I' ? "int" : "uint") + std::to_string(8 * bytes);
}

double Field::at(std::int64_t row, int component) const
{
    return type.visit([&](auto zero) { return double(data<decltype(zero)>()[row * count + component]); });
}

Field Field::withRows(std::int64_t newRows) const
{
    // A column of single floats gets room for whole blocks, so that it can become a coordinate array.
    const bool coordinateLike = type == Scalar::of<float>() && count == 1;
    const std::int64_t capacity = coordinateLike ? blocksFor(newRows) * blockPoints : newRows;
    return {name, type, count, newRows, allocateHost(capacity * rowBytes())};
}

void Field::clear(std::int64_t first, std::int64_t end) const
{
    type.visit([&](auto zero) {
        using T = decltype(zero);
        std::fill(data<T>() + first * count, data<T>() + end * count, std::numeric_limits<T>::quiet_NaN());
    });
}

Field Field::gathered(const SharedArray<std::int32_t>& indices) const
{
    Field result = withRows(indices.size());
    type.visit([&](auto zero) {
        using T = decltype(zero);
        T* to = result.data<T>();
        for (const std::int64_t index : indices) {
            for (int i = 0; i < count; ++i)
                *to++ = index < 0 ? std::numeric_limits<T>::quiet_NaN() : data<T>()[index * count + i];
        }
    });
    return result;
}

Field Field::converted(Scalar newType) const
{
    if (newType == type)
        return *this;
    Field result = Field{name, newType, count}.withRows(rows);
    newType.visit([&](auto to) {
        type.visit([&](auto from) {
            std::copy_n(data<decltype(from)>(), rows * count, result.data<decltype(to)>());
        });
    });
    return result;
}

Field Field::component(int index, std::string newName) const
{
    Field part = Field{std::move(newName), type}.withRows(rows);
    const std::int64_t size = type.bytes;
    for (std::int64_t i = 0; i < rows; ++i)
        std::memcpy(part.data() + i * size, data() + (i * count + index) * size, size);
    return part;
}

const Field* findField(const std::vector<Field>& fields, std::string_view name)
{
    const Field* found = nullptr;
    const std::string wanted = lowered(name);
    for (const Field& field : fields) {
        if (field.name == name)
            return &field;
        if (!found && lowered(field.name) == wanted)
            found = &field;
    }
    return found;
}

std::vector<std::string> namesOf(const std::vector<Field>& fields)
{
    std::vector<std::string> names;
    names.reserve(fields.size());
    for (const Field& field : fields)
        names.push_back(field.name);
    return names;
}

void addUnique(std::vector<Field>& fields, Field field)
{
    while (std::any_of(fields.begin(), fields.end(),
                       [&](const Field& other) { return other.name == field.name; }))
        field.name.insert(0, "field_");
    fields.push_back(std::move(field));
}

} // namespace rangeloom
