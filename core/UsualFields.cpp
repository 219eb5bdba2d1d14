#include "core/UsualFields.h"

#include "core/Colours.h"
#include "core/FieldNames.h"
#include "core/Text.h"

#include <span>

namespace rangeloom {
namespace {

using NameTriple = std::array<const char*, 3>;

constexpr NameTriple colourNames{"red", "green", "blue"};

std::optional<FieldTriple> tripleNamed(const std::vector<Field>& fields,
                                       std::initializer_list<NameTriple> spellings)
{
    for (const NameTriple& names : spellings) {
        FieldTriple found{};
        for (int part = 0; part < 3; ++part) {
            const std::vector<const Field*> named = fieldsNamed(fields, {names[part]});
            found[part] = named.empty() ? nullptr : named[0];
        }
        if (std::ranges::count(found, nullptr) == 0)
            return found;
    }
    return std::nullopt;
}

std::vector<FieldTriple> allNormals(const std::vector<Field>& fields)
{
    std::vector<FieldTriple> all;
    for (const NameTriple& names :
         {NameTriple{"normalx", "normaly", "normalz"}, NameTriple{"nx", "ny", "nz"}}) {
        const auto found = tripleNamed(fields, {names});
        if (found && std::ranges::all_of(*found, [](const Field* field) { return field->type.kind == 'F'; }))
            all.push_back(*found);
    }
    return all;
}

// The value of a component at full brightness.
double whiteOf(const FieldTriple& components)
{
    double greatest = 0;
    for (const Field* field : components) {
        field->type.visit([&](auto zero) {
            for (const double value : std::span(field->data<decltype(zero)>(), size_t(field->rows)))
                greatest = std::max(greatest, value);
        });
    }
    return greatest > 255 ? 65535 : greatest <= 1 && components[0]->type.kind == 'F' ? 1 : 255;
}

// Puts `replacements` where the first of `old` was, and takes the others out.
void replaceFields(std::vector<Field>& fields, std::vector<const Field*> old,
                   const std::vector<Field>& replacements)
{
    std::vector<Field> result;
    for (const Field& field : fields) {
        if (&field == old[0])
            result.insert(result.end(), replacements.begin(), replacements.end());
        else if (std::ranges::count(old, &field) == 0)
            result.push_back(field);
    }
    fields = std::move(result);
}

void renameNormals(std::vector<Field>& fields, const NameTriple& names)
{
    const std::optional<FieldTriple> normals = normalComponents(fields);
    for (int axis = 0; normals && axis < 3; ++axis) {
        const Field* taken = findField(fields, names[axis]);
        if (taken && taken != (*normals)[axis])
            return;
    }
    for (int axis = 0; normals && axis < 3; ++axis)
        fields[(*normals)[axis] - fields.data()].name = names[axis];
}

const Field* packedColourIn(const std::vector<Field>& fields)
{
    const auto found = std::ranges::find_if(fields, isPackedColour);
    return found == fields.end() ? nullptr : &*found;
}

std::vector<Field> splitColour(const Field& colour)
{
    return {colour.component(0, colourNames[0]), colour.component(1, colourNames[1]),
            colour.component(2, colourNames[2])};
}

} // namespace

std::optional<FieldTriple> colourComponents(const std::vector<Field>& fields)
{
    return tripleNamed(fields, {colourNames,
                                {"r", "g", "b"},
                                {"rf", "gf", "bf"},
                                {"colorred", "colorgreen", "colorblue"},
                                {"diffusered", "diffusegreen", "diffuseblue"}});
}

std::optional<FieldTriple> normalComponents(const std::vector<Field>& fields)
{
    const std::vector<FieldTriple> normals = allNormals(fields);
    return normals.empty() ? std::nullopt : std::optional(normals[0]);
}

void turnNormals(std::vector<Field>& fields, const Pose& motion)
{
    for (const FieldTriple& normals : allNormals(fields))
        transformTriple(fields, normals, {motion.axes});
}

Field joinColourComponents(const FieldTriple& components)
{
    Field colour = Field::make<std::uint8_t>("rgb", components[0]->rows, 3);
    const double white = whiteOf(components);
    // Sixteen bits are made from eight by 256 or by 257, and this undoes both.
    const double factor = white == 65535 ? 1 / 256.0 : 255 / white, rounding = white == 65535 ? 0 : 0.5;
    for (int part = 0; part < 3; ++part) {
        components[part]->type.visit([&](auto zero) {
            const auto* values = components[part]->data<decltype(zero)>();
            for (std::int64_t i = 0; i < colour.rows; ++i)
                colour.data<std::uint8_t>()[3 * i + part] =
                    std::uint8_t(values[i] > 0 ? std::min(255.0, double(values[i]) * factor + rounding) : 0);
        });
    }
    return colour;
}

std::vector<Field> withPcdNames(std::vector<Field> fields)
{
    if (const auto parts = colourComponents(fields);
        parts && !findField(fields, "rgb") && !packedColourIn(fields)) {
        Field packed = packColour(joinColourComponents(*parts));
        packed.type = Scalar::of<float>(); // the bits stay; PCL has always called them that
        replaceFields(fields, {parts->begin(), parts->end()}, {packed});
    }
    renameNormals(fields, {"normal_x", "normal_y", "normal_z"});
    return fields;
}

std::vector<Field> withPlyNames(std::vector<Field> fields)
{
    if (const auto parts = colourComponents(fields); parts && !packedColourIn(fields))
        replaceFields(fields, {parts->begin(), parts->end()}, splitColour(joinColourComponents(*parts)));
    renameNormals(fields, {"nx", "ny", "nz"});
    return fields;
}

std::vector<Field> withLasNames(std::vector<Field> fields)
{
    const std::optional<FieldTriple> parts = colourComponents(fields);
    const Field* packed = packedColourIn(fields);
    if (parts && (*parts)[0]->type == Scalar::of<std::uint16_t>()) {
        for (int part = 0; part < 3; ++part)
            fields[(*parts)[part] - fields.data()].name = colourNames[part];
    } else if (parts || packed) {
        std::vector<Field> wide = splitColour(parts ? joinColourComponents(*parts) : unpackColour(*packed));
        for (Field& part : wide) {
            part = part.converted(Scalar::of<std::uint16_t>());
            for (std::uint16_t& value : std::span(part.data<std::uint16_t>(), size_t(part.rows)))
                value *= 257;
        }
        replaceFields(fields, parts ? std::vector(parts->begin(), parts->end()) : std::vector{packed}, wide);
    }
    renameNormals(fields, {"NormalX", "NormalY", "NormalZ"});
    return fields;
}

std::vector<Field> withOneWordNames(const std::vector<Field>& fields)
{
    std::vector<Field> result;
    for (Field field : fields) {
        field.name = joined(words(printable(field.name)), "_");
        if (field.name.empty() || field.name == "_") // which PCL takes for padding
            field.name = "unnamed";
        addUnique(result, field);
    }
    return result;
}

} // namespace rangeloom
