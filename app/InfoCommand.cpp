#include "app/Arguments.h"
#include "app/Console.h"
#include "pipeline/scans/FileSummary.h"

namespace rangeloom {
namespace {

std::string typeOf(const Field& field)
{
    return field.type.name() + (field.count > 1 ? fmt::format("[{}]", field.count) : "");
}

Json summaryJson(const Path& path, const FileSummary& summary)
{
    Json json{{"file", path.string()},
              {"format", summary.format},
              {"frames", summary.frames ? Json(*summary.frames) : Json()}};
    if (const std::optional<Table>& table = summary.table) {
        const FiniteBounds& bounds = summary.bounds;
        const auto corner = [&](const glm::dvec3& p) {
            return bounds.count > 0 ? Json{p.x, p.y, p.z} : Json();
        };
        std::vector<std::string> types(table->fields.size());
        std::ranges::transform(table->fields, types.begin(), typeOf);
        json.update({{"points", table->rows},
                     {"finite", bounds.count},
                     {"min", corner(bounds.min)},
                     {"max", corner(bounds.max)},
                     {"units", {summary.unit.name, summary.unit.name, summary.heightUnit.name}},
                     {"fields", namesOf(table->fields)},
                     {"types", types},
                     {"viewpoint", table->viewpoint ? Json(table->viewpoint->rows()) : Json()}});
    }
    if (summary.isRecording) {
        json["topic"] = summary.topic.empty() ? Json() : Json(summary.topic);
        json["topics"] = Json::array();
        for (const RecordedTopic& topic : summary.topics)
            json["topics"].push_back({{"name", topic.name},
                                      {"type", topic.type},
                                      {"messages", topic.messages},
                                      {"clouds", topic.holdsClouds},
                                      {"poses", topic.holdsPoses}});
    }
    json["notes"] = notesJson(summary.notes);
    return json;
}

void printTopics(const std::vector<RecordedTopic>& topics)
{
    size_t nameWidth = 0, countWidth = 0;
    for (const RecordedTopic& topic : topics) {
        nameWidth = std::max(nameWidth, topic.name.size());
        countWidth = std::max(countWidth, countText(topic.messages).size());
    }
    for (const RecordedTopic& topic : topics)
        printLine(fmt::format("{:11}{:{}}  {:>{}}  {}", &topic == topics.data() ? "topics" : "", topic.name,
                              nameWidth, countText(topic.messages), countWidth, topic.type));
}

void printPoints(const FileSummary& summary, const Table& table)
{
    std::vector<std::string> described;
    described.reserve(table.fields.size());
    for (const Field& field : table.fields)
        described.push_back(fmt::format("{} ({})", field.name, typeOf(field)));
    const FiniteBounds& bounds = summary.bounds;
    printLine(fmt::format("points     {} ({} finite){}", countText(table.rows), countText(bounds.count),
                          summary.isRecording ? " in the first frame" : ""));
    printLine("fields     " + joined(described));
    for (int axis = 0; axis < 3 && bounds.count > 0; ++axis) {
        const LengthUnit& unit = axis == 2 ? summary.heightUnit : summary.unit;
        printLine(fmt::format("{}          {:.3f} to {:.3f} {}", "xyz"[axis], bounds.min[axis],
                              bounds.max[axis], unit.metres == 1 ? "m" : "(" + unit.name + ")"));
    }
    if (table.viewpoint) {
        const Vector3 at = table.viewpoint->position, turn = table.viewpoint->rollPitchYawDeg();
        printLine(
            fmt::format("viewpoint  ({:.3f}, {:.3f}, {:.3f}) m; roll {:.2f}°, pitch {:.2f}°, yaw {:.2f}°",
                        at.x, at.y, at.z, turn.x, turn.y, turn.z));
    }
}

} // namespace

void runInfo(const Arguments& arguments)
{
    const Path& path = arguments.inputs[0];
    const FileSummary summary = summariseFile(path, arguments.scans.reading, consoleProgress());
    for (const std::string& note : summary.notes)
        printNote(path.string() + ": " + note);
    if (arguments.json) {
        printJson(summaryJson(path, summary));
    } else {
        printLine("format     " + summary.format);
        printTopics(summary.topics);
        if (summary.isRecording && summary.table)
            printLine(
                fmt::format("frames     {} of {}", countText(summary.frames.value_or(0)), summary.topic));
        else if (summary.frames > 1)
            printLine(fmt::format("scans      {}", countText(summary.frames.value_or(0))));
        if (summary.table)
            printPoints(summary, *summary.table);
    }
    if (summary.refusal)
        std::rethrow_exception(summary.refusal);
}

} // namespace rangeloom
