#include "pipeline/map/LasFrameUnion.h"

#include "core/Error.h"
#include "io/survey/LasUnits.h"

#include <glm/common.hpp>

namespace rangeloom {
namespace {

std::string systemText(const LasFrame& frame)
{
    const int code = epsgCodeOf(frame);
    return fmt::format("{}, in {}{}",
                       frame.coordinateSystem.empty() ? "none"
                       : code                         ? fmt::format("EPSG:{}", code)
                                                      : "one with no EPSG code",
                       frame.unit.name,
                       frame.heightUnit.name == frame.unit.name ? "" : " and " + frame.heightUnit.name);
}

[[noreturn]] void refuseSystems(const LasFrame& own, const LasFrame& earlier)
{
    fail("its coordinate system ({}) is not that of the scans before it ({}); bring them into one first",
         systemText(own), systemText(earlier));
}

} // namespace

void LasFrameUnion::add(const LasFramePtr& scan)
{
    const LasFrame own = scan ? *scan : LasFrame();
    if (!m_first)
        m_first = own;
    if (own.metresPerUnit() != m_first->metresPerUnit())
        refuseSystems(own, *m_first);
    if (!scan)
        return;
    LasFrame joined = m_frame ? *m_frame : own;
    if (joined.coordinateSystem.empty())
        joined.coordinateSystem = own.coordinateSystem;
    // One system may be stored as GeoTIFF keys here and as WKT there.
    if (!own.coordinateSystem.empty() && own.coordinateSystem != joined.coordinateSystem &&
        (epsgCodeOf(own) == 0 || epsgCodeOf(own) != epsgCodeOf(joined)))
        refuseSystems(own, joined);
    joined.scale = glm::min(joined.scale, own.scale);
    m_mixesGpsTimes |= own.hasStandardGpsTime != joined.hasStandardGpsTime;
    m_frame = std::make_shared<LasFrame>(joined);
}

} // namespace rangeloom
