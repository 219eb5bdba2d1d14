#include "io/poses/LioSam.h"

#include "io/clouds/CloudFile.h"

namespace rangeloom {
namespace {

// The first columns of the table that is made of the file. Its last column is the number of the point.
constexpr std::array poseFields{"x", "y", "z", "roll", "pitch", "yaw"};

const Field& poseField(const Table& table, const char* name)
{
    const Field* field = findField(table.fields, name);
    if (!field || field->count != 1)
        fail("it has no field {}; a .pcd of poses is LIO-SAM's transformations.pcd, with x, y, z, roll, "
             "pitch and yaw",
             name);
    return *field;
}

} // namespace

PoseFile readLioSamPoses(const Path& path)
{
    const Table table = readTable(path);
    std::vector<const Field*> fields;
    fields.reserve(poseFields.size());
    for (const char* name : poseFields)
        fields.push_back(withFile(path, [&] { return &poseField(table, name); }));
    std::string text = "x y z roll_rad pitch_rad yaw_rad";
    for (const auto& [name, title] : {std::pair("time", " time_s"), std::pair("intensity", " index")}) {
        if (const Field* field = findField(table.fields, name)) {
            fields.push_back(field);
            text += title;
        }
    }
    text += " point\n";
    for (std::int64_t row = 0; row < table.rows; ++row) {
        for (const Field* field : fields)
            text += fmt::format("{} ", field->at(row));
        text += fmt::format("{}\n", row);
    }
    PoseFile file = parsePoses(path, text);
    file.kind = PoseFile::Kind::LioSam;
    return file;
}

void writeLioSamPoses(const PoseFile& file, const std::vector<std::pair<std::int64_t, Pose>>& rows,
                      const Path& path)
{
    Table table = readTable(file.path);
    if (table.rows != file.size())
        throw FileError(file.path, "it has changed since it was read");
    std::vector<Field> values;
    values.reserve(poseFields.size());
    for (const char* name : poseFields)
        values.push_back(poseField(table, name).converted(Scalar::of<double>()));
    for (const auto& [row, pose] : rows) {
        const Cells cells = cellsUnder(file.columns, file.rows[row]);
        for (const auto& [cell, value] : file.columns.layouts[0].cellsOf(pose, cells))
            values[cell].data<double>()[std::int64_t(numberIn(cells.back()))] = value;
    }
    for (const Field& changed : values) {
        Field& field = table.fields[findField(table.fields, changed.name) - table.fields.data()];
        field = changed.converted(field.type);
    }
    writeCloudFile(path, table);
}

} // namespace rangeloom
