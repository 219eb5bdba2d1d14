#include "rangeloom/Evaluation.h"

#include "pipeline/labels/Classes.h"

namespace rangeloom {

double ClassIou::iou() const
{
    return 100.0 * double(right) / double(points + predicted - right);
}

double Evaluation::meanIou() const
{
    double sum = 0;
    for (const ClassIou& each : classes)
        sum += each.iou();
    return classes.empty() ? NAN : sum / double(classes.size());
}

double Evaluation::accuracy() const
{
    std::int64_t points = 0, right = 0;
    for (const ClassIou& each : classes) {
        points += each.points;
        right += each.right;
    }
    return points == 0 ? NAN : 100.0 * double(right) / double(points);
}

std::optional<ClassIou> Evaluation::worst() const
{
    std::optional<ClassIou> least;
    for (const ClassIou& each : classes) {
        if (each.points > 0 && (!least || each.iou() < least->iou()))
            least = each;
    }
    return least;
}

Evaluation evaluate(const Sequence& scans, const Path& predictions, const std::optional<LabelMap>& map,
                    const Progress& progress)
{
    return Classes::compared(confusionOf(scans.source().withPredictions(predictions), progress), map)
        .evaluation();
}

Evaluation evaluate(const Path& labels, const Path& predictions, const std::optional<LabelMap>& map,
                    const Progress& progress)
{
    return Classes::compared(confusionOf(labels, predictions, progress), map).evaluation();
}

} // namespace rangeloom
