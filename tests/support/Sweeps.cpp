#include "tests/support/Sweeps.h"

#include <random>

namespace rangeloom::test {
namespace {

glm::dvec3 hallReturn(const HallSweep& sweep, int row, int firing)
{
    const glm::dvec3 low(-30, -12, 0), high(40, 9, 9);
    const Beam& beam = sweep.beams[row];
    const double azimuthDeg = sweep.leftDeg - sweep.spanDeg * (firing + 0.5) / sweep.firings + beam.phaseDeg;
    const glm::dvec3 start = pointToward(azimuthDeg + 90, 0, beam.sidewaysM) + glm::dvec3(0, 0, beam.offsetM);
    const glm::dvec3 ray = pointToward(azimuthDeg, beam.elevationDeg, 1);
    const glm::dvec3 from = sweep.pose * start, along = rotationOf(sweep.pose) * ray;
    const glm::dvec3 reach = glm::max((low - from) / along, (high - from) / along);
    glm::dvec3 point = start + ray * std::min({reach.x, reach.y, reach.z});
    if (sweep.change)
        sweep.change(point, row, firing);
    return sweep.isInHallFrame ? sweep.pose * point : point;
}

} // namespace

PointCloud HallSweep::stored(Stored how) const
{
    const bool byRings = how == Stored::RingAfterRing || how == Stored::Organised;
    const int rows = int(beams.size());
    PointList points;
    std::vector<std::uint16_t> rings;
    for (int i = 0; i < rows * firings; ++i) {
        const int row = byRings ? i / firings : i % rows;
        if (const glm::dvec3 point = hallReturn(*this, row, byRings ? i % firings : i / rows);
            how == Stored::Organised || !std::isnan(point.x)) {
            points.push_back(point);
            rings.push_back(std::uint16_t(beams[row].ring.value_or(row)));
        }
    }
    if (how == Stored::Shuffled)
        std::shuffle(points.begin(), points.end(), std::mt19937(1));
    PointCloud cloud = how == Stored::RingField ? cloudOf(points, {fieldOf("ring", rings)}) : cloudOf(points);
    cloud.gridWidth = how == Stored::Organised ? firings : 0;
    return cloud;
}

double keptShare(const HostImage& image)
{
    return double(image.counts.kept) / double(image.counts.valid());
}

double filledShare(const HostImage& image)
{
    return double(image.counts.kept) / double(image.model.pixels());
}

} // namespace rangeloom::test
