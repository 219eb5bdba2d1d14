// A named column of values, one or several to a row, in the type that its file gave it.
#pragma once

#include "core/SharedArray.h"

#include <string>
#include <string_view>
#include <vector>

namespace rangeloom {

struct Scalar {
    char kind = 'F'; // F(loat), I(nteger) or U(nsigned), as in a PCD header
    int bytes = 4;

    template <class T>
    static constexpr Scalar of()
    {
        return {std::is_floating_point_v<T> ? 'F' : std::is_signed_v<T> ? 'I' : 'U', int(sizeof(T))};
    }

    bool exists() const;
    std::string name() const; // "float32"
    bool operator==(const Scalar&) const = default;

    // Calls `visitor` with a zero of the C++ type.
    template <class Visitor>
    auto visit(const Visitor& visitor) const
    {
        const bool isSigned = kind == 'I';
        if (kind == 'F')
            return bytes == 4 ? visitor(0.f) : visitor(0.0);
        if (bytes == 1)
            return isSigned ? visitor(std::int8_t(0)) : visitor(std::uint8_t(0));
        if (bytes == 2)
            return isSigned ? visitor(std::int16_t(0)) : visitor(std::uint16_t(0));
        if (bytes == 4)
            return isSigned ? visitor(std::int32_t(0)) : visitor(std::uint32_t(0));
        return isSigned ? visitor(std::int64_t(0)) : visitor(std::uint64_t(0));
    }
};

struct Field {
    std::string name;
    Scalar type = {};
    int count = 1; // values to a row
    std::int64_t rows = 0;
    std::shared_ptr<void> storage = {}; // shared by copies

    template <class T>
    static Field make(std::string name, std::int64_t rows, int count = 1)
    {
        return Field{std::move(name), Scalar::of<T>(), count}.withRows(rows);
    }

    template <class T>
    static Field wrap(std::string name, const SharedArray<T>& values, int count = 1)
    {
        return {std::move(name), Scalar::of<T>(), count, values.size() / count, values.storage()};
    }

    template <class T = std::byte>
    T* data() const
    {
        return static_cast<T*>(storage.get());
    }

    std::int64_t rowBytes() const { return std::int64_t(type.bytes) * count; }
    std::int64_t bytes() const { return rows * rowBytes(); }
    double at(std::int64_t row, int component = 0) const;

    template <class T>
    std::vector<T> values() const
    {
        const Field typed = converted(Scalar::of<T>());
        return {typed.data<T>(), typed.data<T>() + rows * count};
    }

    // A field of the same shape with new, uninitialised rows.
    Field withRows(std::int64_t newRows) const;

    // Fills rows with the empty value: NaN for floats, else 0.
    void clear(std::int64_t first, std::int64_t end) const;

    // The named rows; -1 gives an empty one.
    Field gathered(const SharedArray<std::int32_t>& indices) const;

    Field converted(Scalar newType) const;

    // One of each row's values, as a field of its own.
    Field component(int index, std::string newName) const;
};

// Letter case does not matter, but an exact match comes first.
const Field* findField(const std::vector<Field>& fields, std::string_view name);

std::vector<std::string> namesOf(const std::vector<Field>& fields);

// Appends `field`, with "field_" before its name for as long as that is taken.
void addUnique(std::vector<Field>& fields, Field field);

} // namespace rangeloom
