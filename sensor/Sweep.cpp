#include "sensor/Sweep.h"

#include "core/Limits.h"
#include "sensor/BlurredRings.h"
#include "sensor/FindRings.h"
#include "sensor/Placeholders.h"
#include "sensor/StackedSensors.h"
#include "sensor/SweepArc.h"

namespace rangeloom {
namespace {

// Without a ring field, a mesh, a flat map or a thinned cloud can look like rings. Unlike a LiDAR's, their
// points are not evenly spaced in azimuth.
bool firesLikeALidar(const Sweep& sweep, const FoundRings& found)
{
    const Spacing spacing = sweep.steps.spacing();
    return spacing == Spacing::Even || (spacing == Spacing::Uneven && found.exact && found.rings.count > 1);
}

// Whether the rings are stored from the highest down, or from the lowest up.
bool runsOneWay(const std::vector<FittedBeam>& beams)
{
    int down = 0;
    for (size_t i = 1; i < beams.size(); ++i)
        down += beams[i].slope < beams[i - 1].slope;
    return beams.size() > 1 && std::min(down, int(beams.size()) - 1 - down) == 0;
}

// Puts the rings in order, and drops those that have no points. It takes over the rings' array.
Sweep assemble(const PolarPoints& polar, FoundRings found, RingSource source, std::string description)
{
    std::vector<Beam> beams;
    std::vector<int> order;
    for (size_t ring = 0; ring < found.beams.size(); ++ring) {
        beams.push_back(found.beams[ring].rounded());
        if (!found.ids.empty())
            beams.back().ring = found.ids[ring];
        if (found.beams[ring].points > 0)
            order.push_back(int(ring));
    }
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
        return std::pair(beams[a].elevationDeg, beams[a].offsetM) >
               std::pair(beams[b].elevationDeg, beams[b].offsetM);
    });
    std::vector<int> rowOf(beams.size(), 0);
    std::vector<Beam> rowBeams;
    std::vector<double> typicalRhoM;
    double meanResidualDeg = 0;
    for (const int ring : order) {
        rowOf[ring] = int(rowBeams.size());
        rowBeams.push_back(beams[ring]);
        typicalRhoM.push_back(1 / found.beams[ring].typicalV);
        meanResidualDeg += found.beams[ring].residual * 180 / pi / double(order.size());
    }
    if (order.size() < beams.size() || !std::is_sorted(rowOf.begin(), rowOf.end()))
        renumber(found.rings, rowOf);
    std::erase_if(found.beams, [](const FittedBeam& beam) { return beam.points == 0; });
    return {{},
            source,
            std::move(description),
            std::move(rowBeams),
            std::move(typicalRhoM),
            found.residualDeg(),
            meanResidualDeg,
            found.rings.of,
            polar,
            FiringSteps(polar, found.rings.of, found.rings.count)};
}

// The sweep's rings, as another PolarPoints of the same cloud has them.
Sweep refitted(const Sweep& sweep, const PolarPoints& polar)
{
    FoundRings found{Rings(polar.size)};
    std::copy(sweep.rows.begin(), sweep.rows.end(), found.rings.of.begin());
    found.rings.count = int(sweep.beams.size());
    found.beams = fitBeams(polar, found.rings);
    for (const Beam& beam : sweep.beams) {
        if (beam.ring)
            found.ids.push_back(*beam.ring);
    }
    Sweep result = assemble(polar, found, sweep.source, sweep.description);
    result.isStacked = sweep.isStacked;
    return result;
}

std::optional<Sweep> labelledSweep(const PolarPoints& polar, const RingLabels& labels)
{
    std::optional<FoundRings> found = ringsFromLabels(polar, labels);
    if (!found)
        return std::nullopt;
    const bool isStacked = splitStackedRings(polar, *found);
    Sweep sweep = assemble(polar, *found, labels.source,
                           labels.description + (isStacked ? ", of two stacked sensors" : ""));
    sweep.isStacked = isStacked;
    return sweep;
}

// Rings that the cloud itself states may overlap, unless that is because they are seen from far outside.
bool isSharpEnough(const Sweep& sweep)
{
    constexpr double sharp = 0.25;        // a point is then nearer to its own beam than to the next
    constexpr double mostBlur = 4;        // half a degree, for the densest sensors
    constexpr double fromOutsideDeg = 45; // no spinning LiDAR covers less
    return sweep.blur() < sharp ||
           (sweep.blur() < mostBlur && arcOf(sweep, sweep.beams, Strays::LeftOut).spanDeg > fromOutsideDeg);
}

// The rows of an organised cloud need not be quite cones, if they go round the sensor. A depth camera's are
// planes, and cover far less.
bool hasRowsOfALidar(const Sweep& sweep)
{
    constexpr double roughDeg = 2; // motion correction at speed bends near rings by this much
    constexpr double widestCameraSpanDeg = 150,
                     nearlyRawDeg = 0.05; // a camera's planes lie further off a cone
    return isSharpEnough(sweep) && sweep.residualDeg < roughDeg &&
           sweep.steps.spacing() != Spacing::Implausible &&
           (sweep.residualDeg < nearlyRawDeg ||
            (sweep.firesEvenly() &&
             arcOf(sweep, sweep.beams, Strays::Covered).spanDeg > widestCameraSpanDeg));
}

// The scans of a small map keep their ring field. Their firings fall between each other's, at any angle.
bool isOfSeveralTurns(const Sweep& sweep)
{
    constexpr double mostFirings = 2600; // a sensor that fires more often does so evenly
    return !sweep.isRaw() && !sweep.firesEvenly() && sweep.steps.usual() > 0 &&
           sweep.steps.usual() < 2 / mostFirings;
}

std::optional<Sweep> statedSweep(const PointCloud& cloud, const PolarPoints& polar, RingField trust)
{
    for (const RingLabels& labels : statedRingLabels(cloud)) {
        std::optional<Sweep> sweep = labelledSweep(polar, labels);
        if (!sweep)
            continue;
        const bool fits = sweep->residualDeg < blurredDeg && isSharpEnough(*sweep) &&
                          !isOfSeveralTurns(*sweep) &&
                          cloud.size <= mostFiringsPerTurn * std::ssize(sweep->beams);
        if (labels.source == RingSource::Grid ? hasRowsOfALidar(*sweep)
                                              : trust == RingField::Required || fits)
            return sweep;
    }
    return std::nullopt;
}

// A wrong period mixes the beams, or gives one beam several rows.
std::optional<Sweep> periodicSweep(const PointCloud& cloud, const PolarPoints& polar)
{
    constexpr double spacingsPerResidual = 4;              // so that the rings are clearly apart
    constexpr double sameBeamDeg = 0.02, sameBeamM = 0.02; // above the noise of a fitted beam
    constexpr double leastNearBeam = 0.9; // the median alone would pass a period that holds for half the file
    const std::optional<RingLabels> labels = periodicRingLabels(cloud);
    std::optional<Sweep> sweep = labels ? labelledSweep(polar, *labels) : std::nullopt;
    if (!sweep || !sweep->firesEvenly() || sweep->residualDeg > blurredDeg ||
        sweep->blur() > 1 / spacingsPerResidual)
        return std::nullopt;
    const auto areOne = [&](const Beam& a, const Beam& b) {
        return a.elevationDeg - b.elevationDeg < sameBeamDeg && std::abs(a.offsetM - b.offsetM) < sameBeamM;
    };
    std::vector<FittedBeam> beams;
    for (const Beam& beam : sweep->beams)
        beams.push_back({beam.slope(), beam.offsetM});
    const double nearBeam = std::max(onBeam, spacingsPerResidual * sweep->residualDeg * pi / 180);
    double valid = 0, near = 0;
    for (std::int64_t i = 0; i < polar.size; ++i) {
        valid += polar.isValid(i);
        near += polar.isValid(i) && beams[sweep->rows[i]].miss(polar.t[i], polar.v[i]) < nearBeam;
    }
    const bool repeats =
        std::adjacent_find(sweep->beams.begin(), sweep->beams.end(), areOne) != sweep->beams.end();
    return !repeats && near > leastNearBeam * valid ? sweep : std::nullopt;
}

std::optional<Sweep> unlabelledSweep(const PointCloud& cloud, const PolarPoints& polar)
{
    const auto ifLidar = [&](const std::optional<FoundRings>& found, RingSource source,
                             const char* description) {
        const auto sweep = found ? std::optional(assemble(polar, *found, source, description)) : std::nullopt;
        return sweep && firesLikeALidar(*sweep, *found) ? sweep : std::nullopt;
    };
    std::optional<FoundRings> rings = ringsFromOrder(polar);
    if (rings && !rings->exact && !(rings->residualDeg() < blurredDeg && runsOneWay(rings->beams)))
        rings.reset();
    std::optional<Sweep> ordered = ifLidar(rings, RingSource::Order, "the order of the points");
    if (ordered && rings->exact)
        return ordered;
    if (!ordered)
        ordered = periodicSweep(cloud, polar);
    if (ordered && ordered->source == RingSource::Period && ordered->isRaw())
        return ordered;
    const std::optional<Sweep> byElevation =
        ifLidar(ringsFromElevations(polar, ordered ? BeamOrigin::AtSensor : BeamOrigin::AboveOrBelow),
                RingSource::Elevations, "the points' elevations");
    if (byElevation || ordered)
        return byElevation ? byElevation : ordered;
    return ifLidar(ringsFromBlurredElevations(polar), RingSource::Elevations, "the points' elevations");
}

std::optional<Sweep> sweepOfPolar(const PointCloud& cloud, const PolarPoints& polar, RingField trust)
{
    const std::optional<Sweep> stated = statedSweep(cloud, polar, trust);
    return stated ? stated : unlabelledSweep(cloud, polar);
}

} // namespace

bool Sweep::looksLikeKitti() const
{
    constexpr double highestBeamDeg = 5, fewestFirings = 1900, mostFirings = 2200;
    return source == RingSource::Order && beams.front().elevationDeg < highestBeamDeg &&
           steps.usual() < 2 / fewestFirings && steps.usual() > 2 / mostFirings;
}

double Sweep::blur() const
{
    constexpr double roundingDeg = 0.001;
    std::vector<double> spacingsDeg; // over two beams, since those of stacked sensors come in pairs
    for (size_t i = 2; i < beams.size(); ++i)
        spacingsDeg.push_back((beams[i - 2].elevationDeg - beams[i].elevationDeg) / 2);
    return spacingsDeg.empty() ? 0 : (meanResidualDeg + roundingDeg) / std::max(median(spacingsDeg), 1e-9);
}

double typicalOffsetM(const std::vector<Beam>& beams)
{
    std::vector<double> offsetsM;
    offsetsM.reserve(beams.size());
    for (const Beam& beam : beams)
        offsetsM.push_back(beam.offsetM);
    return median(offsetsM);
}

std::optional<Sweep> findSweep(const PointCloud& cloud, const Pose& sensor, RingField trust, double minRangeM)
{
    if (cloud.size == 0 || cloud.size > limits::sweepPoints)
        return std::nullopt;
    const PolarPoints polar(cloud, sensor);
    std::vector<std::int32_t> placeholders = findPlaceholders(cloud, sensor, polar);
    for (const std::int32_t i : placeholders)
        polar.leaveOut(i);

    PolarPoints beyond = polar;
    if (minRangeM > 0) {
        // A little short of the limit, so that rounding leaves no point in the image without a row.
        const auto withinM = float(minRangeM * (1 - 1e-5));
        beyond.t = SharedArray<float>(polar.size);
        for (std::int64_t i = 0; i < polar.size; ++i)
            beyond.t[i] = polar.isWithin(i, withinM) ? notANumber : polar.t[i];
    }
    std::optional<Sweep> sweep = sweepOfPolar(cloud, beyond, trust);
    // The order of the points shows the rings best where none is left out.
    if (minRangeM > 0 && (!sweep || sweep->source == RingSource::Order)) {
        if (const std::optional<Sweep> whole = sweepOfPolar(cloud, polar, trust);
            whole && (!sweep || whole->source == RingSource::Order))
            sweep = refitted(*whole, beyond);
    }
    if (!sweep || sweep->beams.empty())
        return std::nullopt;
    sweep->pose = sensor;
    sweep->placeholders = std::move(placeholders);
    return sweep;
}

Sweep seenFrom(const PointCloud& cloud, const Sweep& sweep, const Pose& sensor)
{
    const PolarPoints polar(cloud, sensor);
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (!sweep.polar.isValid(i))
            polar.leaveOut(i);
    }
    Sweep result = refitted(sweep, polar);
    result.pose = sensor;
    result.placeholders = sweep.placeholders;
    return result;
}

} // namespace rangeloom
