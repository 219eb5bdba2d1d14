// The point under the cursor, and all that is known of it.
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

} // namespace

std::optional<Pick> FrameRenderer::pick(const PickRequest& request)
{
    if (!m_done)
        return std::nullopt;
    const bool ofScan = m_document->comparesScans() && request.band == ScanBand;
    CloudProjector& projector = ofScan ? m_scan : m_main;
    const HeldImage sensor = projector.depth().heldImage(m_frame.layer);
    const HeldImage picture = request.band ? sensor : m_view.heldImage();
    if (request.row < 0 || request.row >= picture.projection.height || request.column < 0 ||
        request.column >= picture.projection.width)
        return std::nullopt;
    constexpr int searchPx = 4;
    m_backend->run(PickPoint{picture.keys, picture.projection.width, picture.projection.height, request.row,
                             request.column, request.band ? 1 : m_done->pointPx, request.band ? 0 : searchPx,
                             sensor, m_picked.data()});
    const PickedPoint picked = m_picked.download()[0];
    if (picked.index < 0)
        return std::nullopt;

    Pick pick{picked.index,
              projector.cloud().origin() + glm::dvec3(picked.point.x, picked.point.y, picked.point.z)};
    if (ofScan)
        pick.point = scanToWorld() * pick.point;
    const glm::dvec3 seen = m_frame.plan.pose.inverse() * pick.point;
    pick.rangeM = glm::length(seen);
    pick.azimuthDeg = glm::degrees(std::atan2(seen.y, seen.x));
    pick.elevationDeg = glm::degrees(std::atan2(seen.z, std::hypot(seen.x, seen.y)));
    pick.status = picked.status;
    if (picked.pixel >= 0) {
        pick.row = picked.pixel / sensor.projection.width;
        pick.column = picked.pixel % sensor.projection.width;
    }
    pick.details = describe(projector, picked.index);
    return pick;
}

std::string FrameRenderer::describe(const CloudProjector& projector, std::int64_t index) const
{
    constexpr size_t mostFields = 4;
    std::vector<std::string> values, lines;
    for (const Field& field : projector.cloud().host().fields) {
        if (index < field.rows && values.size() < mostFields && !isPackedColour(field))
            values.push_back(fmt::format("{} {:.{}g}", printable(field.name), field.at(index),
                                         field.type == Scalar::of<float>() ? 6 : 15));
    }
    if (!values.empty())
        lines.push_back(joined(values));
    if (&projector == &m_main && m_document->mapIsOfScans()) {
        const MergedMap& map = m_document->map;
        const auto [scan, place] = map.sourceOf(index);
        lines.push_back(fmt::format("point {} of scan {}", countText(place),
                                    printable(m_document->sequence->scanNames[scan])));
        if (const auto& cleaned = m_frame.request.cleaned) {
            lines.push_back(fmt::format("{}: {}", cleaned->removed[index] ? "removed" : "static",
                                        textOf(cleaned->result.evidence[scan][place / map.stride])));
        }
    }
    return joined(lines, "\n");
}

} // namespace rangeloom
