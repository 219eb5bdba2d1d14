#include "core/Clipping.h"

#include "core/Error.h"

namespace rangeloom {

void ClipBox::validate() const
{
    for (int axis = 0; axis < 3; ++axis) {
        if (const double from = toGlm(low)[axis], to = toGlm(high)[axis]; !(from <= to))
            fail<UsageError>(
                "ClipBox takes the lowest values and then the highest, but its {} runs from {} to {}",
                "xyz"[axis], from, to);
    }
}

ClipTest clipTestOf(const ClipBox& box, const Pose& toBox, const glm::dvec3& origin)
{
    const glm::dvec3 moved = toBox * origin, about = toBox == Pose() ? origin : originNear(moved);
    ClipTest test{};
    for (int axis = 0; axis < 3; ++axis) {
        for (int from = 0; from < 3; ++from)
            test.motion[axis][from] = toGlm(toBox.axes[from])[axis];
        test.motion[axis][3] = (moved - about)[axis];
        test.low[axis] = float((toGlm(box.low) - about)[axis]);
        test.high[axis] = float((toGlm(box.high) - about)[axis]);
    }
    return test;
}

PointCloud clipped(const PointCloud& cloud, const ClipBox& box, const Pose& toBox)
{
    const ClipTest test = clipTestOf(box, toBox, cloud.origin);
    PointCloud result = cloud;
    result.axes = PointCloud::withSize(cloud.size).axes;
    const PointArrays from = cloud.arrays(), to = result.arrays();
    for (std::int64_t i = 0; i < cloud.size; ++i)
        to.set(i, test.contains(from[i]) ? from[i] : Vec3{notANumber, notANumber, notANumber});
    return result;
}

std::string clipText(const ClipBox& box)
{
    return fmt::format("{},{},{},{},{},{}", box.low.x, box.low.y, box.low.z, box.high.x, box.high.y,
                       box.high.z);
}

} // namespace rangeloom
