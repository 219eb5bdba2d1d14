#include "pipeline/scans/FrameEvidence.h"

#include "core/Median.h"
#include "pipeline/image/CloudProjector.h"

namespace rangeloom {
namespace {

// Calls `use` with some thousands of the valid points.
template <class Use>
void forSomePoints(const PointCloud& scan, const Use& use)
{
    constexpr std::int64_t enough = 5000;
    const std::int64_t step = scan.size / enough | 1; // odd, so that it does not keep to a few beams
    for (std::int64_t i = 0; i < scan.size; i += step) {
        if (scan.isValid(i))
            use(scan.point(i));
    }
}

// All directions from `place`.
HostImage imageFrom(const PointCloud& cloud, const glm::dvec3& place, int columns,
                    const ImageParts& parts = {})
{
    constexpr int rows = 512;
    const auto cpu = makeCpuBackend();
    CloudProjector projector(*cpu);
    projector.load(cloud);
    projector.setView(ViewPlan{{.width = columns, .height = rows}, {.position = place}});
    return projector.image(parts);
}

// The pixel of one of the image's points; negative if it has none.
int pixelOf(const HostImage& image, std::int64_t point)
{
    return image.pixels[2 * point] * image.model.width + image.pixels[2 * point + 1];
}

// The median distance between the points and one of them.
double sizeOf(const PointCloud& scan)
{
    std::vector<double> apartM;
    std::optional<glm::dvec3> first;
    forSomePoints(scan, [&](const glm::dvec3& p) {
        apartM.push_back(glm::distance(p, first ? *first : first.emplace(p)));
    });
    return median(apartM);
}

} // namespace

double occludedShare(const PointCloud& scan, const glm::dvec3& place)
{
    // Within one pixel, a surface seen at a grazing angle spans a good part of its range. From far away,
    // that would excuse everything, so the allowance stops at a part of the cloud's own size.
    constexpr double grazingShare = 0.25;
    constexpr int columns = 1024;
    const HostImage image = imageFrom(scan, place, columns, {.pixels = true});
    const double sizeM = sizeOf(scan);
    double occluded = 0;
    for (std::int64_t i = 0; i < scan.size; ++i) {
        if (const int pixel = pixelOf(image, i); pixel >= 0) {
            const double nearestM = image.range[pixel], rangeM = glm::distance(scan.point(i), place);
            occluded += rangeM - nearestM > grazingShare * std::min(nearestM, sizeM);
        }
    }
    return occluded / std::max(1.0, double(image.counts.valid()));
}

std::optional<double> ringResidualDeg(const PointCloud& scan, const Pose& sensor)
{
    const std::optional<Sweep> sweep = findSweep(scan, sensor, RingField::IfItFits);
    return sweep ? std::optional(sweep->residualDeg) : std::nullopt;
}

double typicalDistanceM(const PointCloud& scan, const glm::dvec3& place)
{
    constexpr double nearestM = 0.1; // keeps the logarithm finite
    double sum = 0, count = 0;
    forSomePoints(scan, [&](const glm::dvec3& p) {
        sum += std::log(nearestM + glm::distance(p, place));
        ++count;
    });
    return std::exp(sum / std::max(1.0, count));
}

glm::dvec3 centroidOf(const PointCloud& scan)
{
    glm::dvec3 sum(0.0);
    double count = 0;
    for (std::int64_t i = 0; i < scan.size; ++i) {
        if (scan.isValid(i))
            sum += scan.point(i), ++count;
    }
    return sum / std::max(1.0, count);
}

double disagreeingShare(const PointCloud& a, const PointCloud& b, const glm::dvec3& place)
{
    constexpr double noiseM = 0.1, grazingShare = 0.03; // two returns from one surface differ by less
    constexpr int columns = 360;                        // few enough that any two sweeps fill the same ones
    const HostImage imageA = imageFrom(a, place, columns), imageB = imageFrom(b, place, columns);
    double shared = 0, disagreeing = 0;
    for (std::int64_t pixel = 0; pixel < imageA.range.size(); ++pixel) {
        const double rangeA = imageA.range[pixel], rangeB = imageB.range[pixel];
        if (rangeA > 0 && rangeB > 0) {
            ++shared;
            disagreeing += std::abs(rangeA - rangeB) > noiseM + grazingShare * rangeA;
        }
    }
    return shared > 0 ? disagreeing / shared : 1;
}

} // namespace rangeloom
