#include "io/survey/E57.h"

#include "core/FieldNames.h"
#include "core/Limits.h"
#include "core/Parallel.h"
#include "core/UsualFields.h"
#include "io/survey/E57Pages.h"
#include "io/survey/E57Records.h"

#include <pugixml.hpp>

namespace rangeloom {
namespace {

struct E57Scan {
    E57Records records;
    double white = 0;           // the greatest value of a colour; 0 if it is not given
    bool widensColours = false; // as all do, unless every scan of the file has 8 bits
};

template <class T>
T xmlNumber(std::string_view text, T otherwise)
{
    const std::vector<std::string_view> parts = words(text, " \t\r\n");
    T value = otherwise;
    if (!parts.empty() && (parts.size() > 1 || !parseStoredNumber(parts[0], value)))
        fail("its XML has {} where a number belongs", excerpt(text));
    return value;
}

// An empty element is 0.
double numberOf(const pugi::xml_node& node)
{
    return xmlNumber(node.child_value(), 0.0) * xmlNumber(node.attribute("scale").value(), 1.0) +
           xmlNumber(node.attribute("offset").value(), 0.0);
}

// Each value has a stream, in the order of the text.
void addE57Values(const pugi::xml_node& parent, std::vector<E57Value>& values, int depth)
{
    constexpr int deepest = 16;
    for (const pugi::xml_node& node : parent.children()) {
        if (node.type() != pugi::node_element)
            continue;
        if (values.size() > limits::fields || depth > deepest)
            fail("its points are past the limits of {} values, nested {} deep", limits::fields, deepest);
        const std::string_view name = node.name(), type = node.attribute("type").value();
        E57Value value{checkedName(name.substr(name.find(':') + 1))};
        if (type == "Structure" || type == "Vector") {
            addE57Values(node, values, depth + 1);
            continue;
        }
        if (type == "Float") {
            value.bits = node.attribute("precision").value() == std::string_view("single") ? 32 : 64;
        } else if (type == "Integer" || type == "ScaledInteger") {
            value.kind = type == "Integer" ? E57Value::Kind::Integer : E57Value::Kind::ScaledInteger;
            value.minimum = xmlNumber<std::int64_t>(node.attribute("minimum").value(), INT64_MIN);
            value.maximum = xmlNumber<std::int64_t>(node.attribute("maximum").value(), INT64_MAX);
            value.scale = xmlNumber(node.attribute("scale").value(), 1.0);
            value.offset = xmlNumber(node.attribute("offset").value(), 0.0);
            if (value.minimum > value.maximum)
                fail("the minimum of its value {} is above the maximum", excerpt(name));
            value.bits = int(std::bit_width(std::uint64_t(value.maximum) - std::uint64_t(value.minimum)));
        } else if (type == "String") {
            value.kind = E57Value::Kind::Text;
        } else {
            fail("its points have a value {} of the type {}", excerpt(name), excerpt(type));
        }
        values.push_back(value);
    }
}

E57Scan e57ScanOf(const pugi::xml_node& node)
{
    const pugi::xml_node points = node.child("points");
    E57Scan scan{{{},
                  xmlNumber<std::int64_t>(points.attribute("recordCount").value(), -1),
                  xmlNumber<std::int64_t>(points.attribute("fileOffset").value(), -1)},
                 numberOf(node.child("colorLimits").child("colorRedMaximum"))};
    if (scan.records.count < 0 || scan.records.sectionOffset < 0 ||
        scan.records.sectionOffset > INT64_MAX / 4)
        fail("a scan does not say where its points are, or how many");
    addE57Values(points.child("prototype"), scan.records.values, 0);
    return scan;
}

Pose e57PoseOf(const pugi::xml_node& pose)
{
    const pugi::xml_node place = pose.child("translation"), turn = pose.child("rotation");
    const glm::dvec3 axis(numberOf(turn.child("x")), numberOf(turn.child("y")), numberOf(turn.child("z")));
    const double w = numberOf(turn.child("w"));
    return Pose::fromQuaternion(
        {numberOf(place.child("x")), numberOf(place.child("y")), numberOf(place.child("z"))},
        w == 0 && axis == glm::dvec3(0.0) ? 1 : w, axis.x, axis.y, axis.z);
}

// Takes it out of the table.
std::optional<Field> takeField(Table& table, const char* name)
{
    const auto found = std::ranges::find(table.fields, name, &Field::name);
    if (found == table.fields.end())
        return std::nullopt;
    const Field field = *found;
    table.fields.erase(found);
    return field;
}

// Unset unless the table has all three. Points whose state is not 0 have no return.
std::optional<std::vector<Field>> takeAxes(Table& table, const std::array<const char*, 3>& names,
                                           const char* stateName)
{
    std::vector<Field> axes;
    for (const char* name : names) {
        if (const std::optional<Field> field = takeField(table, name))
            axes.push_back(field->type.kind == 'F' ? *field : field->converted(Scalar::of<double>()));
    }
    const std::optional<Field> state = takeField(table, stateName);
    if (axes.size() < 3)
        return std::nullopt;
    for (std::int64_t row = 0; state && row < table.rows; ++row) {
        for (int axis = 0; axis < 3 && state->at(row) != 0; ++axis)
            axes[axis].clear(row, row + 1);
    }
    return axes;
}

// From the range, the azimuth and the elevation.
std::vector<Field> toCartesian(const std::vector<Field>& spherical)
{
    const std::int64_t rows = spherical[0].rows;
    std::vector<Field> axes{Field::make<double>("", rows), Field::make<double>("", rows),
                            Field::make<double>("", rows)};
    parallelChunks(rows, 1 << 16, [&](std::int64_t begin, std::int64_t end) {
        forEachTriple({&spherical[0], &spherical[1], &spherical[2]}, begin, end,
                      [&](std::int64_t i, const glm::dvec3& p) {
                          const double range = p[0], azimuth = p[1], elevation = p[2],
                                       flat = range * std::cos(elevation);
                          axes[0].data<double>()[i] = flat * std::cos(azimuth);
                          axes[1].data<double>()[i] = flat * std::sin(azimuth);
                          axes[2].data<double>()[i] = range * std::sin(elevation);
                      });
    });
    return axes;
}

// Over 16 bits.
void spreadColours(Table& table, double white)
{
    const std::optional<FieldTriple> colours = colourComponents(table.fields);
    if (!colours || !(white > 0))
        return;
    for (const Field* part : *colours) {
        const Field wide = Field::make<std::uint16_t>(part->name, table.rows);
        for (std::int64_t i = 0; i < table.rows; ++i)
            wide.data<std::uint16_t>()[i] =
                std::uint16_t(part->at(i) > 0 ? std::min(1.0, part->at(i) / white) * UINT16_MAX + 0.5 : 0);
        table.fields[part - table.fields.data()] = wide;
    }
}

Table readE57Scan(const InputFile& file, const E57Scan& scan, const Progress& progress)
{
    static constexpr std::pair<std::string_view, const char*> usualNames[] = {
        {"colorRed", "red"},        {"colorGreen", "green"},
        {"colorBlue", "blue"},      {"normalX", "nx"},
        {"normalY", "ny"},          {"normalZ", "nz"},
        {"rowIndex", gridRowField}, {"columnIndex", gridColumnField},
        {"timeStamp", "time"}};
    Table table = readE57Records(file, scan.records, progress);
    const auto cartesian =
        takeAxes(table, {"cartesianX", "cartesianY", "cartesianZ"}, "cartesianInvalidState");
    const auto spherical = takeAxes(table, {"sphericalRange", "sphericalAzimuth", "sphericalElevation"},
                                    "sphericalInvalidState");
    std::vector<Field> fields = cartesian   ? *cartesian
                                : spherical ? toCartesian(*spherical)
                                            : std::vector<Field>();
    if (fields.empty())
        fail("its points have neither cartesian nor spherical coordinates");
    for (int axis = 0; axis < 3; ++axis)
        fields[axis].name = "xyz"[axis];
    for (Field field : table.fields) {
        for (const auto& [own, usual] : usualNames)
            field.name = field.name == own ? usual : field.name;
        addUnique(fields, field);
    }
    table.fields = fields;
    if (scan.widensColours)
        spreadColours(table, scan.white);
    return table;
}

Bytes readE57Xml(const InputFile& file)
{
    constexpr std::int64_t headerBytes = 48;
    const std::string header = file.text(0, headerBytes);
    if (!header.starts_with("ASTM-E57"))
        fail("it does not start with ASTM-E57, as an E57 file does");
    ByteCursor cursor(std::string_view(header).substr(8), "its header");
    const auto major = cursor.number<std::uint32_t>();
    cursor.take(12); // the minor version, and the file's length
    const std::int64_t offset = cursor.size64(), bytes = cursor.size64(), pageBytes = cursor.size64();
    if (major != 1 || pageBytes != e57PageBytes)
        fail("it is E57 of version {} with pages of {} bytes, and Rangeloom reads version 1 with {}", major,
             pageBytes, e57PageBytes);
    if (bytes > limits::e57XmlBytes)
        fail("its XML claims {}, past the limit of {}", bytesText(double(bytes)),
             bytesText(limits::e57XmlBytes));
    return readLogical(file, logicalOffset(offset), bytes);
}

} // namespace

StoredScans openE57(const Path& path, const Progress&)
{
    const auto file = std::make_shared<const InputFile>(path);
    const Bytes xml = readE57Xml(*file);
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_buffer(xml.view.data(), xml.view.size()); !parsed)
        fail("its XML is damaged: {}", parsed.description());

    StoredScans stored{.format = "E57", .path = path, .files = {path}};
    const auto scans = std::make_shared<std::vector<E57Scan>>();
    std::int64_t bytesWhenRead = 0;
    for (const pugi::xml_node& node : document.child("e57Root").child("data3D").children("vectorChild")) {
        const RecordLayout layout = scans->emplace_back(e57ScanOf(node)).records.layout();
        stored.poses.push_back(e57PoseOf(node.child("pose")));
        bytesWhenRead += layout.rows * layout.rowBytes();
        if (bytesWhenRead > std::max(limits::smallBytes, limits::swelling * file->size()))
            fail("it claims points of {}, which is past the limit of {} times its size",
                 bytesText(double(bytesWhenRead)), limits::swelling);
    }
    if (scans->empty())
        fail("it holds no scans");
    const bool hasWideColours = std::ranges::any_of(
        *scans, [](const E57Scan& scan) { return scan.white > 0 && scan.white != UINT8_MAX; });
    for (E57Scan& scan : *scans)
        scan.widensColours = hasWideColours;
    stored.count = std::ssize(*scans);
    stored.read = [file, scans](std::int64_t index, const Progress& progress) {
        return readE57Scan(*file, (*scans)[index], progress);
    };
    return stored;
}

} // namespace rangeloom
