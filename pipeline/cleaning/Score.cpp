#include "pipeline/cleaning/Score.h"

#include "core/Colours.h"

#include <cmath>

namespace rangeloom {

void addToScore(std::optional<CleanScore>& score, const PointCloud& scan,
                const SharedArray<std::uint8_t>& decided)
{
    const Field* labels = findField(scan.fields, "label");
    if (!labels || !isClassLabel(*labels))
        return;
    const Field converted = labels->converted(Scalar::of<std::uint16_t>());
    const std::uint16_t* classes = converted.data<std::uint16_t>();
    CleanScore& total = score ? *score : score.emplace();
    for (std::int64_t first = 0, end = 0; first < decided.size(); first = end) { // a run of one class
        std::int64_t kept = 0, removed = 0;
        for (; end < decided.size() && classes[end] == classes[first]; ++end) {
            kept += PointLabel(decided[end]) == PointLabel::Static;
            removed += PointLabel(decided[end]) == PointLabel::Moving;
        }
        if (kept + removed == 0)
            continue;
        auto own = std::ranges::lower_bound(total.classes, classes[first], {}, &ClassScore::label);
        if (own == total.classes.end() || own->label != classes[first])
            own = total.classes.insert(own, {classes[first]});
        own->points += kept + removed;
        own->right += own->moves() ? removed : kept;
        (own->moves() ? total.movingPoints : total.staticPoints) += kept + removed;
        (own->moves() ? total.movingRemoved : total.staticKept) += own->moves() ? removed : kept;
    }
}

bool ClassScore::moves() const
{
    constexpr int firstMovingClass = 251, lastMovingClass = 259;
    return label >= firstMovingClass && label <= lastMovingClass;
}

std::string ClassScore::name() const
{
    return className(label);
}

double ClassScore::accuracy() const
{
    return 100.0 * double(right) / double(points);
}

double CleanScore::staticAccuracy() const
{
    return staticPoints ? 100.0 * double(staticKept) / double(staticPoints) : NAN;
}

double CleanScore::dynamicAccuracy() const
{
    return movingPoints ? 100.0 * double(movingRemoved) / double(movingPoints) : NAN;
}

double CleanScore::associatedAccuracy() const
{
    return std::sqrt(staticAccuracy() * dynamicAccuracy());
}

std::optional<ClassScore> CleanScore::worstStatic() const
{
    constexpr std::int64_t fewestPoints = 100;
    constexpr int firstClass = 2; // 0 and 1 are the points that nobody labelled, and outliers
    std::optional<ClassScore> worst;
    for (const ClassScore& each : classes) {
        if (!each.moves() && each.label >= firstClass && each.points >= fewestPoints &&
            (!worst || each.accuracy() < worst->accuracy()))
            worst = each;
    }
    return worst;
}

std::string CleanScore::text() const
{
    if (staticPoints + movingPoints == 0)
        return "no point is left to score";
    if (staticPoints == 0)
        return fmt::format("DA {:.2f}; no point is labelled as static", dynamicAccuracy());
    std::string text = movingPoints == 0
                           ? fmt::format("SA {:.2f}; no point is labelled as moving", staticAccuracy())
                           : fmt::format("SA {:.2f}, DA {:.2f}, AA {:.2f}", staticAccuracy(),
                                         dynamicAccuracy(), associatedAccuracy());
    if (const auto worst = worstStatic(); worst && worst->right < worst->points)
        text += fmt::format("; the worst static class is {}, with {:.2f}% kept", worst->name(),
                            worst->accuracy());
    return text;
}

} // namespace rangeloom
