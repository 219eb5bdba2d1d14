#include "io/clouds/Ply.h"

#include "core/Colours.h"
#include "core/UsualFields.h"
#include "io/clouds/HeaderLines.h"
#include "io/clouds/PlyElements.h"

#include <cstring>

namespace rangeloom {
namespace {

struct TypeName {
    std::string_view name;
    Scalar type;
};

// The first name of each type is the one written. "bool" is not in the specification, but in files.
constexpr std::array<TypeName, 9> typeNames{{{"char", {'I', 1}},
                                             {"uchar", {'U', 1}},
                                             {"short", {'I', 2}},
                                             {"ushort", {'U', 2}},
                                             {"int", {'I', 4}},
                                             {"uint", {'U', 4}},
                                             {"float", {'F', 4}},
                                             {"double", {'F', 8}},
                                             {"bool", {'U', 1}}}};

struct PlyHeader {
    std::string encoding;
    std::vector<PlyElement> elements;
    RecordLayout start; // where the first element begins

    PlyEncoding kind() const
    {
        return encoding == "ascii"               ? PlyEncoding::Text
               : encoding == "binary_big_endian" ? PlyEncoding::BigEndian
                                                 : PlyEncoding::LittleEndian;
    }
    std::endian byteOrder() const
    {
        return kind() == PlyEncoding::BigEndian ? std::endian::big : std::endian::little;
    }
    std::string formatText() const { return "PLY, " + encoding; }
};

Scalar parseType(std::string_view word, std::int64_t line)
{
    const std::string name = lowered(word);
    for (const TypeName& each : typeNames) {
        if (name == each.name || name == each.type.name())
            return each.type;
    }
    if (name == "int64" || name == "uint64")
        return {name[0] == 'i' ? 'I' : 'U', 8};
    fail("line {}: {} is no PLY type", line, excerpt(word));
}

PlyHeader parsePlyHeader(const InputFile& file)
{
    HeaderLines lines(file);
    if (lowered(lines.next("ply")[0]) != "ply")
        fail("it does not begin with 'ply'");
    PlyHeader header;
    for (;;) {
        const std::vector<std::string_view> w = lines.next("end_header");
        const std::string keyword = lowered(w[0]);
        const bool property = keyword == "property" && !header.elements.empty();
        if (keyword == "end_header")
            break;
        if (keyword == "format" && w.size() >= 2)
            header.encoding = lowered(w[1]);
        else if (keyword == "element" && w.size() == 3)
            header.elements.push_back({lowered(w[1]), lines.count(w[2])});
        else if (property && w.size() == 3)
            header.elements.back().properties.push_back(
                {{std::string(w[2]), parseType(w[1], lines.number())}, {}});
        else if (property && w.size() == 5 && lowered(w[1]) == "list")
            header.elements.back().properties.push_back(
                {{std::string(w[4]), parseType(w[3], lines.number())}, parseType(w[2], lines.number())});
        else if (keyword != "comment" && keyword != "obj_info")
            fail("line {}: {} does not belong in a PLY header", lines.number(), excerpt(lines.line()));
    }
    if (header.encoding != "ascii" && header.encoding != "binary_little_endian" &&
        header.encoding != "binary_big_endian")
        fail("its format is {}, not ascii, binary_little_endian or binary_big_endian",
             excerpt(header.encoding));
    header.start.offset = lines.offset();
    header.start.firstLine = lines.number() + 1;
    return header;
}

// Sets `layout` to where they lie, without their lists.
const PlyElement& findVertices(const InputFile& file, const PlyHeader& header, RecordLayout& layout)
{
    layout = header.start;
    for (const PlyElement& element : header.elements) {
        if (element.name == "vertex") {
            layout.rows = element.rows;
            layout.fields = element.fieldsWithoutLists();
            return element;
        }
        skipPlyElement(file, header.kind(), element, layout);
    }
    fail("it has no vertex element");
}

} // namespace

Table readPly(const InputFile& file, const ReadOptions&, const Progress& progress)
{
    const PlyHeader header = parsePlyHeader(file);
    RecordLayout layout;
    const PlyElement& element = findVertices(file, header, layout);
    const bool more = std::any_of(&element + 1, header.elements.data() + header.elements.size(),
                                  [](const PlyElement& e) { return e.rows > 0; });
    Table table =
        layout.fields.size() < element.properties.size()
            ? readPlyRowsWithLists(file, header.kind(), element, layout, progress)
        : header.kind() == PlyEncoding::Text
            ? readTextRecords(file, layout, more ? AfterRows::Anything : AfterRows::Nothing, progress)
            : readBinaryRecords(file, layout, header.byteOrder(), progress);
    table.format = header.formatText();
    return table;
}

std::optional<BinaryPoints> locatePly(const InputFile& file, const ReadOptions&)
{
    const PlyHeader header = parsePlyHeader(file);
    BinaryPoints points{{}, header.byteOrder(), {.format = header.formatText()}};
    if (header.kind() == PlyEncoding::Text)
        return std::nullopt;
    const PlyElement& element = findVertices(file, header, points.layout);
    return points.layout.fields.size() == element.properties.size() ? std::optional(points) : std::nullopt;
}

Table asPlyTable(const Table& table)
{
    Table result = table;
    result.fields.clear();
    std::set<std::string> taken; // a point may have too many values for addUnique()
    for (const Field& stored : withOneWordNames(table.fields)) {
        Field field = stored;
        std::vector<std::string> names(stored.count, stored.name);
        for (int i = 0; stored.count > 1 && i < stored.count; ++i)
            names[i] += fmt::format("_{}", i);
        std::vector<int> order;
        if (isPackedColour(stored)) {
            field.type = Scalar::of<std::uint8_t>(), field.count = 4;
            names = {"blue", "green", "red", "alpha"};
            order = lowered(stored.name) == "rgba" ? std::vector{2, 1, 0, 3} : std::vector{2, 1, 0};
        } else if (stored.type.bytes == 8 &&
                   stored.type.kind != 'F') { // a double would round a time in nanoseconds
            field.type = Scalar::of<std::uint32_t>(), field.count *= 2;
            for (const std::string& name : std::exchange(names, {}))
                names.insert(names.end(), {name + "_low", name + "_high"});
        }
        for (int i = 0; i < (order.empty() ? field.count : std::ssize(order)); ++i) {
            const int part = order.empty() ? i : order[i];
            Field& property =
                result.fields.emplace_back(field.count == 1 ? field : field.component(part, names[part]));
            while (!taken.insert(property.name).second)
                property.name.insert(0, "field_");
        }
    }
    return result;
}

std::string plyHeader(const Table& shape, std::int64_t rows)
{
    std::string header = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", rows);
    for (const Field& field : shape.fields) {
        const auto* type = std::find_if(typeNames.begin(), typeNames.end(),
                                        [&](const TypeName& t) { return t.type == field.type; });
        header += fmt::format("property {} {}\n", type->name, field.name);
    }
    return header + "end_header\n";
}

} // namespace rangeloom
