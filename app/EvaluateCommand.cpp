#include "app/Arguments.h"
#include "app/Console.h"
#include "pipeline/labels/Confusion.h"

namespace rangeloom {
namespace {

Evaluation evaluationOf(Arguments arguments, const Progress& progress)
{
    const std::optional<LabelMap>& map = arguments.exported.labelMap;
    if (std::ranges::none_of(arguments.inputs, holdsOnlyLabels)) {
        arguments.scans.findPoses = false;
        return evaluate(sequenceOf(arguments, progress), arguments.predictions, map, progress);
    }
    if (arguments.inputs.size() > 1 || arguments.frames || !arguments.scans.reading.labels.empty())
        fail<UsageError>(
            "without their scans, labels are one .label file or one folder, with no --frames or --labels");
    return evaluate(arguments.inputs[0], arguments.predictions, map, progress);
}

Json evaluationJson(const Evaluation& evaluation)
{
    Json classes = Json::array();
    for (const ClassIou& each : evaluation.classes)
        classes.push_back({{"label", each.label},
                           {"name", each.name},
                           {"points", each.points},
                           {"predicted", each.predicted},
                           {"right", each.right},
                           {"iou", each.iou()}});
    const std::optional<ClassIou> worst = evaluation.worst();
    return {{"scans", evaluation.scans},
            {"ignored", evaluation.ignoredPoints},
            {"mean_iou", evaluation.meanIou()},
            {"accuracy", evaluation.accuracy()},
            {"worst", worst ? Json(worst->name) : Json()},
            {"classes_reason", evaluation.classesReason},
            {"classes", classes}};
}

} // namespace

void runEvaluate(const Arguments& arguments)
{
    const Evaluation evaluation = evaluationOf(arguments, consoleProgress());
    if (arguments.json)
        return printJson(evaluationJson(evaluation));
    const std::optional<ClassIou> worst = evaluation.worst();
    if (!worst)
        return printLine("no point has a label that is scored, among " + evaluation.classesReason);
    constexpr const char* row = "{:>5}  {:<22}{:>14}{:>14}{:>8}";
    printLine(fmt::format(row, "label", "class", "points", "predicted", "IoU %"));
    for (const ClassIou& each : evaluation.classes)
        printLine(fmt::format(row, each.label, each.name, countText(each.points), countText(each.predicted),
                              fmt::format("{:.2f}", each.iou())));
    printLine(fmt::format("mean IoU {:.2f}% over these {}; {:.2f}% of the points are right; the worst is {}",
                          evaluation.meanIou(), evaluation.classes.size(), evaluation.accuracy(),
                          worst->name));
    printLine(fmt::format("compared {} in {}; {} points are not scored", counted(evaluation.scans, "scan"),
                          evaluation.classesReason, countText(evaluation.ignoredPoints)));
}

} // namespace rangeloom
