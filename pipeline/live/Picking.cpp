// The point under the cursor, and all that is known of it.
#include "pipeline/live/Corrections.h"
#include "pipeline/live/FrameRenderer.h"

#include <glm/glm.hpp>

namespace rangeloom {
namespace {

std::string textOf(const Evidence& e)
{
    if (e.asked() == 0)
        return "at ground level, where no other scan is asked";
    return fmt::format("seen through {}, grazed {}, confirmed {}, occluded {}, unobserved {}", e.seenThrough,
                       e.grazed, e.confirmed, e.occluded, e.unobserved);
}

std::string textOf(const Field& field, std::int64_t point)
{
    if (isPackedColour(field)) {
        std::uint32_t colour = 0;
        std::memcpy(&colour, field.data() + 4 * point, 4);
        return fmt::format("{} #{:06x}", printable(field.name), colour & 0xFFFFFF);
    }
    return fmt::format("{} {:.{}g}", printable(field.name), field.at(point),
                       field.type == Scalar::of<float>() ? 6 : 15);
}

// Of a scan and its map, whether the 3D view shows the scan's.
bool showsScans(const PickedPoint& ofScan, const PickedPoint& ofMap)
{
    if (ofScan.index < 0 || ofMap.index < 0)
        return ofScan.index >= 0;
    return ofScan.withinPx == ofMap.withinPx ? scanIsInFront(ofScan.depthM, ofMap.depthM)
                                             : ofScan.withinPx < ofMap.withinPx;
}

} // namespace

std::string Pick::text(size_t mostFields) const
{
    constexpr size_t fieldsInLine = 4;
    std::string more;
    for (size_t i = 0; i < std::min(mostFields, fields.size()); ++i)
        more += (i % fieldsInLine == 0 ? "\n" : ", ") + fields[i];
    if (fields.size() > mostFields)
        more += fmt::format(", and {} more", fields.size() - mostFields);
    if (!details.empty())
        more += "\n" + details;
    constexpr std::array statusNames{"kept", "hidden", "outside", "invalid"};
    return fmt::format("point {}, {}{}\nx {:.3f}   y {:.3f}   z {:.3f} m\nrange {:.3f} m   azimuth {:.2f}°   "
                       "elevation {:.2f}°{}",
                       countText(index), statusNames[size_t(status)],
                       row < 0 ? "" : fmt::format(", at row {} column {}", row, column), point.x, point.y,
                       point.z, rangeM, azimuthDeg, elevationDeg, more);
}

PickedPoint FrameRenderer::pickIn(ShownCloud& cloud, const PickRequest& request)
{
    const HeldImage sensor = cloud.projector().depth().heldImage(m_frame.layer);
    const HeldImage picture = request.band ? sensor : cloud.view().heldImage();
    if (request.row < 0 || request.row >= picture.projection.height || request.column < 0 ||
        request.column >= picture.projection.width)
        return {.index = -1};
    const int pointPx = m_frame.request.pointPx, searchPx = std::max(4, 2 * pointPx);
    m_backend->run(PickPoint{picture, sensor, request.row, request.column, request.band ? 1 : pointPx,
                             request.band ? 0 : searchPx, m_picked.data()});
    return m_picked.download()[0];
}

std::optional<Pick> FrameRenderer::pick(const PickRequest& request)
{
    if (!m_done)
        return std::nullopt;
    const bool mayBeOfScan = m_document->comparesScans() && request.band.value_or(ScanBand) == ScanBand;
    const PickedPoint none{.index = -1};
    const PickedPoint inScan = mayBeOfScan ? pickIn(m_scan, request) : none;
    const PickedPoint inMain = mayBeOfScan && request.band ? none : pickIn(m_main, request);
    const bool ofScan = showsScans(inScan, inMain);
    const PickedPoint& picked = ofScan ? inScan : inMain;
    const ShownCloud& cloud = ofScan ? m_scan : m_main;
    if (picked.index < 0)
        return std::nullopt;

    Pick pick{picked.index, cloud.toWorld() * (cloud.cloud().origin() +
                                               glm::dvec3(picked.point.x, picked.point.y, picked.point.z))};
    const glm::dvec3 seen = m_frame.plan.pose.inverse() * pick.point;
    pick.rangeM = glm::length(seen);
    pick.azimuthDeg = glm::degrees(std::atan2(seen.y, seen.x));
    pick.elevationDeg = glm::degrees(std::atan2(seen.z, std::hypot(seen.x, seen.y)));
    pick.status = picked.status;
    if (picked.pixel >= 0) {
        pick.row = picked.pixel / m_frame.plan.model.width;
        pick.column = picked.pixel % m_frame.plan.model.width;
    }
    if (const MergedMap& map = m_document->map; m_document->mapIsOfScans())
        pick.indexInMap = ofScan ? map.starts[m_done->scan] + picked.index / map.stride : picked.index;
    for (const Field& field : cloud.cloud().host().fields) {
        if (pick.index < field.rows)
            pick.fields.push_back(textOf(field, pick.index));
    }
    pick.details = describe(cloud, pick);
    return pick;
}

std::string FrameRenderer::describe(const ShownCloud& cloud, const Pick& pick) const
{
    std::vector<std::string> lines;
    if (m_document->classes)
        lines.push_back(classesOfPoint(*m_document->classes, cloud.cloud().host().fields, pick.index));
    if (pick.indexInMap) {
        const MergedMap& map = m_document->map;
        const auto [scan, place] = map.sourceOf(*pick.indexInMap);
        if (&cloud == &m_main)
            lines.push_back(fmt::format("point {} of scan {}", countText(place),
                                        printable(m_document->sequence->scanNames[scan])));
        if (const auto& cleaned = m_frame.request.cleaned) {
            const bool removed = isRemoved(*cleaned, m_frame.request.edits.corrections, *pick.indexInMap);
            lines.push_back(
                fmt::format("{}{}: {}", removed ? "removed" : "static",
                            removed == cleaned->removed.has(*pick.indexInMap) ? "" : ", as corrected",
                            textOf(cleaned->result.evidence[scan][place / map.stride])));
        }
    }
    std::erase(lines, "");
    return joined(lines, "\n");
}

} // namespace rangeloom
