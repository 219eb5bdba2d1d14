#include "app/Arguments.h"
#include "app/Console.h"
#include "io/clouds/CloudFile.h"
#include "io/clouds/Labels.h"

namespace rangeloom {

void runInfo(const Arguments& arguments)
{
    const Path& path = arguments.inputs[0];
    Table table = readTable(path, arguments.scans.reading, consoleProgress());
    append(table.notes, addLabels(table.fields, table.rows, path, arguments.scans.reading.labels));
    const FiniteBounds bounds = finiteBounds(table);
    for (const std::string& note : table.notes)
        printNote(path.string() + ": " + note);
    std::vector<std::string> types, described;
    for (const Field& field : table.fields) {
        types.push_back(field.type.name() + (field.count > 1 ? fmt::format("[{}]", field.count) : ""));
        described.push_back(fmt::format("{} ({})", field.name, types.back()));
    }
    if (arguments.json) {
        const auto corner = [&](const glm::dvec3& p) {
            return bounds.count > 0 ? Json{p.x, p.y, p.z} : Json();
        };
        return printJson({{"file", path.string()},
                          {"format", table.format},
                          {"points", table.rows},
                          {"finite", bounds.count},
                          {"min", corner(bounds.min)},
                          {"max", corner(bounds.max)},
                          {"fields", namesOf(table.fields)},
                          {"types", types},
                          {"viewpoint", table.viewpoint ? Json(table.viewpoint->rows()) : Json()},
                          {"notes", notesJson(table.notes)}});
    }
    printLine("format     " + table.format);
    printLine(fmt::format("points     {} ({} finite)", countText(table.rows), countText(bounds.count)));
    printLine("fields     " + joined(described));
    for (int axis = 0; axis < 3 && bounds.count > 0; ++axis)
        printLine(
            fmt::format("{}          {:.3f} to {:.3f} m", "xyz"[axis], bounds.min[axis], bounds.max[axis]));
    if (table.viewpoint) {
        const Vector3 at = table.viewpoint->position, turn = table.viewpoint->rollPitchYawDeg();
        printLine(
            fmt::format("viewpoint  ({:.3f}, {:.3f}, {:.3f}) m; roll {:.2f}°, pitch {:.2f}°, yaw {:.2f}°",
                        at.x, at.y, at.z, turn.x, turn.y, turn.z));
    }
}

} // namespace rangeloom
