#include "pipeline/scans/Carrier.h"

#include "core/Error.h"

#include <glm/vector_relational.hpp>

namespace rangeloom {

void checkCarrier(const CarrierBox& box)
{
    for (int axis = 0; axis < 3; ++axis) {
        if (const double low = toGlm(box.low)[axis], high = toGlm(box.high)[axis]; !(low < high))
            fail<UsageError>("ScanOptions::carrier takes the box's lowest x, y and z and then its highest, "
                             "but its {} runs from {} to {}",
                             "xyz"[axis], low, high);
    }
}

void dropCarrier(PointCloud& scan, const PointCloud& stored, const CarrierBox& box)
{
    const Pose toSensor = stored.viewpoint.value_or(Pose()).inverse();
    const glm::dvec3 low = toGlm(box.low), high = toGlm(box.high);
    const auto axes = PointCloud::withSize(scan.size).axes; // the scan's own may be shared
    for (std::int64_t i = 0; i < scan.size; ++i) {
        const glm::dvec3 point = toSensor * stored.point(i);
        const bool isInside =
            glm::all(glm::greaterThanEqual(point, low)) && glm::all(glm::lessThanEqual(point, high));
        scan.carrierPoints += isInside;
        for (int axis = 0; axis < 3; ++axis)
            axes[axis][i] = isInside ? NAN : scan.axes[axis][i];
    }
    scan.axes = axes;
}

} // namespace rangeloom
