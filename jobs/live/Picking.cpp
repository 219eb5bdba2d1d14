// The point under the cursor, and all that is known of it.
#include "gpu/Stage.h"
#include "jobs/live/LiveScene.h"

#include <glm/glm.hpp>

namespace rl {

std::optional<Pick> LiveScene::pick(const PickRequest& request)
{
    if (!m_done)
        return std::nullopt;
    const bool ofScan = m_subject->comparesScans() && request.band == ScanBand;
    Projector& projector = ofScan ? m_scan : m_main;
    const Image& sensor = projector.depth().image();
    const Image& picture = request.band ? sensor : m_view.image();
    if (request.row < 0 || request.row >= picture.lens.height || request.column < 0 ||
        request.column >= picture.lens.width)
        return std::nullopt;
    constexpr int searchPx = 4;
    m_backend->run(Probe{picture.keys, picture.lens.width, picture.lens.height, request.row, request.column,
                         request.band ? 1 : m_done->pointPx, request.band ? 0 : searchPx, sensor,
                         m_probed.data()});
    const Probed probed = m_probed.download()[0];
    if (probed.index < 0)
        return std::nullopt;

    Pick pick{probed.index,
              projector.cloud().origin() + glm::dvec3(probed.point.x, probed.point.y, probed.point.z)};
    if (ofScan)
        pick.point = m_frame.plan.pose * pick.point;
    const glm::dvec3 seen = m_frame.plan.pose.inverse() * pick.point;
    pick.rangeM = glm::length(seen);
    pick.azimuthDeg = glm::degrees(std::atan2(seen.y, seen.x));
    pick.elevationDeg = glm::degrees(std::atan2(seen.z, std::hypot(seen.x, seen.y)));
    pick.fate = probed.fate;
    if (probed.pixel >= 0) {
        pick.row = probed.pixel / sensor.lens.width;
        pick.column = probed.pixel % sensor.lens.width;
    }
    pick.details = describe(projector, probed.index);
    return pick;
}

std::string LiveScene::describe(const Projector& projector, std::int64_t index) const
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
    if (&projector == &m_main && m_subject->mapIsOfScans()) {
        const Map& map = m_subject->map;
        const auto [scan, place] = map.sourceOf(index);
        lines.push_back(fmt::format("point {} of scan {}", countText(place),
                                    printable(m_subject->sequence->scanNames[scan])));
        if (const auto& cleaned = m_frame.request.cleaned) {
            const Evidence e = cleaned->cleaning.evidence[scan][place / map.stride];
            lines.push_back(fmt::format("{}: seen through {}, confirmed {}, occluded {}, unobserved {}",
                                        cleaned->removed[index] ? "removed" : "static", e.seenThrough,
                                        e.confirmed, e.occluded, e.unobserved));
        }
    }
    return joined(lines, "\n");
}

} // namespace rl
