#include "io/clouds/Degrees.h"

#include "core/Error.h"

namespace rangeloom {

void refuseDegrees(std::string_view evidence)
{
    fail(
        "its coordinates are in degrees ({}), between which no range can be measured; project it to a system "
        "in metres or feet first, such as UTM, with PDAL's filters.reprojection",
        evidence);
}

void refuseDegreesByShape(const Table& table)
{
    constexpr double fullTurnDeg = 360, leastSlenderness = 500, leastOffsetInWidths = 10;
    constexpr std::int64_t samples = 4096;
    const std::int64_t step = table.rows / samples + 1;
    const FiniteBounds bounds = finiteBounds(table.gathered(everyNth(step, table.rows)));
    const glm::dvec3 size = bounds.max - bounds.min;
    const double width = std::max(size.x, size.y), offset = std::hypot(bounds.min.x, bounds.min.y);
    if (size.x > 0 && size.y > 0 && size.z > leastSlenderness * width && offset < fullTurnDeg &&
        offset > std::max(1.0, leastOffsetInWidths * width))
        refuseDegrees(fmt::format("x and y span {:.2g} near {:.3f}, {:.3f}, and z spans {:.3g}", width,
                                  bounds.min.x, bounds.min.y, size.z));
}

} // namespace rangeloom
