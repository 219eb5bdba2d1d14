#include "sensor/RingLabels.h"

#include "core/FieldNames.h"
#include "core/Limits.h"
#include "core/Text.h"

namespace rangeloom {
namespace {

// The median distance between points that are `apart` places from each other in the file.
double typicalStepM(const PointCloud& cloud, std::int64_t apart)
{
    constexpr std::int64_t samples = 251; // a prime, so as not to fall in step with the beams
    std::vector<double> stepsM;
    for (std::int64_t k = 0; k < samples; ++k) {
        const std::int64_t i = k * (cloud.size - apart) / samples;
        if (const double stepM = glm::distance(cloud.point(i), cloud.point(i + apart)); stepM > 0)
            stepsM.push_back(stepM);
    }
    return stepsM.empty() ? INFINITY : median(stepsM);
}

} // namespace

std::vector<RingLabels> statedRingLabels(const PointCloud& cloud)
{
    std::vector<RingLabels> all;
    for (const Field* field : ringFields(cloud.fields))
        all.push_back({RingSource::Field, "the field " + excerpt(field->name),
                       [field](std::int64_t i) { return field->at(i); }, field});
    // Ouster's driver gives each beam a row, and Velodyne's a column. Firings far outnumber beams.
    const std::int64_t width = cloud.gridWidth, height = cloud.size / std::max<std::int64_t>(1, width);
    if (width > 0 && height <= std::min<std::int64_t>(limits::beams, 2 * width))
        all.push_back({RingSource::Grid, "the rows of the organised cloud",
                       [width](std::int64_t i) { return i / width; }});
    if (width > 0 && width <= limits::beams && 2 * width < height)
        all.push_back({RingSource::Grid, "the columns of the organised cloud",
                       [width](std::int64_t i) { return i % width; }});
    return all;
}

std::optional<RingLabels> periodicRingLabels(const PointCloud& cloud)
{
    constexpr int shortest = 4, longest = 256, fewestFirings = 32;
    int best = 0;
    double leastM = INFINITY;
    for (int period = shortest; period <= longest && period <= cloud.size / fewestFirings; ++period) {
        if (cloud.size % period != 0)
            continue;
        const double stepM = typicalStepM(cloud, period);
        if (stepM < leastM && stepM < typicalStepM(cloud, period - 1) &&
            stepM < typicalStepM(cloud, period + 1)) {
            best = period;
            leastM = stepM;
        }
    }
    if (best == 0)
        return std::nullopt;
    return RingLabels{RingSource::Period, "the order of the points",
                      [best](std::int64_t i) { return i % best; }};
}

std::optional<FoundRings> ringsFromLabels(const PolarPoints& polar, const RingLabels& labels)
{
    FoundRings found{Rings(polar.size)};
    std::vector<int> ringOfId(limits::ringNumbers, -1);
    // False for labels that are no rings' numbers.
    const auto takeLabels = [&, rings = found.rings.of.data()](const auto& labelOf) {
        for (std::int64_t i = 0, size = polar.size; i < size; ++i) {
            if (!polar.isValid(i))
                continue;
            const double id = labelOf(i);
            if (!(id >= 0 && id < limits::ringNumbers) || id != int(id))
                return false;
            int& ring = ringOfId[int(id)];
            if (ring < 0) {
                ring = found.rings.count++;
                found.ids.push_back(int(id));
                if (found.ids.size() > limits::beams)
                    return false;
            }
            rings[i] = std::uint16_t(ring);
        }
        return true;
    };
    const auto takeField = [&](auto zero) {
        return takeLabels(
            [values = labels.field->data<decltype(zero)>()](std::int64_t i) { return double(values[i]); });
    };
    if (!(labels.field ? labels.field->type.visit(takeField) : takeLabels(labels.of)))
        return std::nullopt;
    if (found.ids.empty())
        return std::nullopt;
    if (labels.source != RingSource::Field)
        found.ids.clear();
    found.beams = fitBeams(polar, found.rings);
    return found;
}

} // namespace rangeloom
