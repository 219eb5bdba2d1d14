#include "pipeline/image/SolidPicture.h"

#include "gpu/projection/DepthBuffer.h"
#include "gpu/projection/ProjectionTables.h"

#include <map>

namespace rangeloom {
namespace {

// An image should have a fifth of its pixels filled, and keep a quarter of the points. These leave a margin.
constexpr double leastFilled = 0.22, leastKept = 0.3;

// The cloud that trials are made of. Only a cloud with few points in range needs any, so a streamed one is
// read once for them all.
class TrialCloud {
public:
    explicit TrialCloud(const LoadedCloud& cloud) : m_whole(cloud) {}

    Backend& backend() const { return m_whole.backend(); }
    const glm::dvec3& origin() const { return m_whole.origin(); }

    const LoadedCloud& within(const Projection& view, std::int64_t pointsInRange)
    {
        if (m_whole.isStreamed() && !m_inRange)
            m_inRange.emplace(backend()).load(m_whole.pointsInRange(view, pointsInRange));
        return m_inRange ? *m_inRange : m_whole;
    }

private:
    const LoadedCloud& m_whole;
    std::optional<LoadedCloud> m_inRange;
};

// A ladder of images, each with 2^(1/4) times fewer columns than the one before.
class ResolutionLadder {
public:
    static constexpr int stepsPerHalving = 4;

    ResolutionLadder(TrialCloud& cloud, const Pose& pose, const CloudExtent& extent,
                     const ImageOptions& options, double pixelAspect)
        : m_pixelAspect(pixelAspect), m_cloud(cloud), m_pose(pose), m_extent(extent), m_options(options),
          m_depth(cloud.backend())
    {
        m_options.layers.reset();
        m_finest = mostFittedColumns * 360 / modelOf({}).spanDeg();
    }

    Resolution resolution(int step) const
    {
        return {m_finest * std::exp2(-double(step) / stepsPerHalving), m_pixelAspect};
    }
    SensorModel model(int step) const { return modelOf(resolution(step)); }

    double filled(int step) { return double(counts(step).kept) / double(model(step).pixels()); }
    double kept(int step)
    {
        return double(counts(step).kept) /
               double(std::max<std::int64_t>(1, counts(step).kept + counts(step).hidden));
    }

    // Of what the points cover, as an image of half the size shows it, the share that has no holes.
    double solidity(int step) { return filled(step) / std::max(1e-9, filled(step + stepsPerHalving)); }

    // 1 or more if the image is both filled enough and keeps enough.
    double merit(int step) { return std::min(filled(step) / leastFilled, kept(step) / leastKept); }

    // The finest that has enough points to be filled.
    int firstStep() const
    {
        int step = 0;
        while (step < lastStep && double(m_extent.points) < leastFilled * double(model(step).pixels()))
            ++step;
        return step;
    }

    // Coarser until it is solid, or would keep too little. If it is then still too empty, the two are
    // weighed.
    int bestStep()
    {
        // Points on a grid leave lines of holes unless the image is solid. Scattered ones would need most of
        // them hidden for that, and look whole well before.
        constexpr double solid = 0.95, solidIfScattered = 0.7, mostKeptIfScattered = 0.8;
        int step = firstStep();
        for (; step < lastStep; ++step) {
            const bool isFilled = filled(step) >= leastFilled;
            if ((isFilled &&
                 solidity(step) >= (kept(step) < mostKeptIfScattered ? solidIfScattered : solid)) ||
                (kept(step + 1) < leastKept && (isFilled || merit(step + 1) < merit(step))))
                break;
        }
        return step;
    }

private:
    static constexpr int lastStep = 36; // 4 columns

    SensorModel modelOf(const Resolution& tried) const
    {
        return evenRowsAround(m_extent, tried, Coverage::AllScans, m_options);
    }

    const Counts& counts(int step)
    {
        if (!m_counts.contains(step)) {
            const SensorModel trial = model(step);
            trial.validate();
            const Projection projection =
                ProjectionTables(m_cloud.backend()).make(trial, m_pose, m_cloud.origin());
            m_cloud.within(projection, m_extent.points).project(m_depth, projection);
            m_depth.resolve({});
            m_counts[step] = m_depth.totals().counts;
        }
        return m_counts[step];
    }

    double m_pixelAspect;
    TrialCloud& m_cloud;
    Pose m_pose;
    CloudExtent m_extent;
    ImageOptions m_options;
    DepthBuffer m_depth;
    double m_finest;
    std::map<int, Counts> m_counts;
};

struct TriedResolution {
    Resolution resolution;
    bool isGood = true;
};

TriedResolution bestResolution(TrialCloud& cloud, const Pose& pose, const CloudExtent& extent,
                               const ImageOptions& options)
{
    constexpr double filledByAMap = 0.3;         // at 2048 columns, coarser ones would gain it little
    constexpr double pointsPerPixelOfAMap = 0.5; // with fewer, it hides points only because they crowd
    ResolutionLadder square(cloud, pose, extent, options, 1);
    const SensorModel finest = square.model(0);
    const double pointsPerPixel = double(extent.points) / double(finest.pixels());
    if (pointsPerPixel > 1 / leastKept || (finest.isFullTurn() && options.height))
        return {square.resolution(0)};
    if (square.firstStep() == 0 &&
        (square.kept(0) < leastKept ? pointsPerPixel > pointsPerPixelOfAMap || square.kept(0) == 0
                                    : finest.isFullTurn() && square.filled(0) >= filledByAMap))
        return {square.resolution(0), square.filled(0) >= leastFilled};

    // Where a few points make the view far taller than the rest need, only taller pixels fill it.
    constexpr double enoughMerit = 0.92; // the aims themselves, without their margin
    const int step = square.bestStep();
    if (square.merit(step) < enoughMerit && !options.height) {
        for (const double pixelAspect : {2.0, 4.0, 8.0}) {
            ResolutionLadder tall(cloud, pose, extent, options, pixelAspect);
            if (const int own = tall.bestStep(); tall.merit(own) >= enoughMerit)
                return {tall.resolution(own)};
        }
    }
    return {square.resolution(step), square.merit(step) >= enoughMerit};
}

// The extent of all but the outermost points, by whole degrees.
CloudExtent withoutFarStrays(const PointCloud& cloud, const Pose& pose, CloudExtent extent)
{
    constexpr std::int64_t pointsPerStray = 2000; // on each of the four sides
    std::array<std::int64_t, 181> inElevation{};
    std::array<std::int64_t, 361> inAzimuth{};
    const SensorFrame frame = frameOf(pose, cloud.origin);
    for (std::int64_t i = 0; i < cloud.size; ++i) {
        if (const Angles angles = anglesOf(frame(cloud.arrays()[i])); angles.elevation == angles.elevation) {
            ++inElevation[int(90 - 180 * angles.elevation)];
            ++inAzimuth[int(180 - 180 * angles.azimuth)];
        }
    }
    const std::int64_t strays = extent.points / pointsPerStray;
    const auto degreesOfStrays = [&](auto from, auto end) {
        int degrees = 0;
        for (std::int64_t sum = 0; from != end && (sum += *from++) <= strays;)
            ++degrees;
        return degrees;
    };
    extent.topDeg =
        std::min<double>(extent.topDeg, 90 - degreesOfStrays(inElevation.begin(), inElevation.end()));
    extent.bottomDeg =
        std::max<double>(extent.bottomDeg, degreesOfStrays(inElevation.rbegin(), inElevation.rend()) - 91);
    std::array<std::int64_t, 361> sorted = inAzimuth;
    std::sort(sorted.begin(), sorted.end());
    const std::int64_t leastKeptCount = sorted[std::min(360, degreesOfStrays(sorted.begin(), sorted.end()))];
    std::vector<Arc> degrees;
    for (int degree = 0; degree < std::ssize(inAzimuth); ++degree) {
        if (inAzimuth[degree] >= leastKeptCount)
            degrees.push_back(
                {181.0 - degree, 3}); // with its neighbours, which may hold the thin edge of the rest
    }
    if (const Arc arc = arcAround(degrees); arc.spanDeg < extent.arc.spanDeg)
        extent.arc = arc;
    extent.leavesOutStrays = true;
    return extent;
}

double squareDegreesOf(const CloudExtent& extent)
{
    return (extent.topDeg - extent.bottomDeg) * (extent.arc.isNarrow() ? extent.arc.spanDeg : 360);
}

} // namespace

SolidPicture solidPicture(const LoadedCloud& cloud, const Pose& pose, const CloudExtent& extent,
                          const ImageOptions& options)
{
    constexpr double farSmaller = 2.5; // no point is given up for less
    if (!extent.hasShape())
        return {extent, {}};
    TrialCloud tried(cloud);
    const TriedResolution whole = bestResolution(tried, pose, extent, options);
    if (whole.isGood || options.lossless || setsEvenRows(options) || cloud.size() > limits::sweepPoints)
        return {extent, whole.resolution};
    const CloudExtent main = withoutFarStrays(cloud.host(), pose, extent);
    if (main.topDeg > main.bottomDeg && farSmaller * squareDegreesOf(main) < squareDegreesOf(extent)) {
        if (const TriedResolution trimmed = bestResolution(tried, pose, main, options); trimmed.isGood)
            return {main, trimmed.resolution};
    }
    return {extent, whole.resolution};
}

} // namespace rangeloom
