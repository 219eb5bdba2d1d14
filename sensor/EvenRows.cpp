#include "sensor/EvenRows.h"

#include <algorithm>
#include <cmath>

namespace rangeloom {
namespace {

// Edges are rounded outward to a hundredth of a degree, and always lie a little beyond the points.
double roundedUp(double degrees)
{
    return std::ceil(degrees * 100 + 0.01) / 100;
}

double roundedDown(double degrees)
{
    return -roundedUp(-degrees);
}

int heightFor(const SensorModel& model, double pixelAspect)
{
    const double rows =
        std::round(model.width * (model.fovUpDeg - model.fovDownDeg) / model.spanDeg() / pixelAspect);
    return int(std::clamp(rows, 1.0,
                          std::min<double>(limits::imageHeight, double(limits::imagePixels) / model.width)));
}

// A flat cloud still gets a view of some height, by moving the edges that were not given.
void widenToLeastSpan(SensorModel& model, const ImageOptions& options)
{
    constexpr double widthsPerHeight = 20;
    const double leastSpanDeg = std::min(1.0, roundedUp(model.spanDeg() / widthsPerHeight));
    double &up = model.fovUpDeg, &down = model.fovDownDeg;
    if (up - down >= leastSpanDeg || (options.fovUpDeg && options.fovDownDeg))
        return;
    if (!options.fovUpDeg && !options.fovDownDeg)
        down = std::clamp(std::floor((up + down - leastSpanDeg) * 50) / 100, -90.0, 90 - leastSpanDeg);
    if (options.fovUpDeg)
        down = std::max(-90.0, up - leastSpanDeg);
    else
        up = std::min(90.0, down + leastSpanDeg);
}

} // namespace

void CloudExtent::include(const CloudExtent& other)
{
    if (points == 0)
        *this = other;
    else if (other.points > 0)
        *this = {points + other.points, std::max(topDeg, other.topDeg), std::min(bottomDeg, other.bottomDeg),
                 std::min(nearestM, other.nearestM), arcAround({arc, other.arc})};
}

SensorModel evenRowsAround(const CloudExtent& extent, const Resolution& resolution, Coverage coverage,
                           const ImageOptions& options)
{
    constexpr double unseenScansDeg = 0.5; // the scans outside the sample may reach a little further
    const double marginDeg = coverage == Coverage::SomeScans ? unseenScansDeg : 0;
    SensorModel model{.fovUpDeg = std::min(90.0, roundedUp(extent.topDeg + marginDeg)),
                      .fovDownDeg = std::max(-90.0, roundedDown(extent.bottomDeg - marginDeg))};
    if (fitsEdges(options) && extent.hasShape() && extent.arc.isNarrow()) {
        model.fovLeftDeg = std::round(100 * wrappedDeg(roundedUp(extent.arc.leftDeg))) / 100;
        model.fovRightDeg = std::round(100 * wrappedDeg(roundedDown(extent.arc.rightDeg()))) / 100;
    }
    model = overridden(model, options);
    model.width = options.width.value_or(int(std::clamp<double>(
        std::round(resolution.columnsPerTurn * model.spanDeg() / 360), 1, mostFittedColumns)));
    widenToLeastSpan(model, options);
    model.height = options.height.value_or(heightFor(model, resolution.pixelAspect));
    return model;
}

} // namespace rangeloom
