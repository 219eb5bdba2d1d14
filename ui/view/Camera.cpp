#include "ui/view/Camera.h"

#include "pipeline/live/LiveFrame.h"

#include <glm/geometric.hpp>

namespace rangeloom {
namespace {

// The bounds without a few strays, such as those that a room's scan has through its windows.
Box bulkOf(const PointCloud& cloud, Box bounds)
{
    constexpr std::int64_t samples = 4096;
    constexpr double spare = 0.15; // of the span without the outer percents
    for (int axis = 0; axis < 3 && cloud.size > samples; ++axis) {
        std::vector<double> values;
        for (std::int64_t i = 0; i < samples; ++i) {
            if (const std::int64_t index = jitteredSample(i, samples, cloud.size); cloud.isValid(index))
                values.push_back(std::clamp(cloud.point(index)[axis], bounds.low[axis], bounds.high[axis]));
        }
        if (values.empty())
            break;
        std::ranges::sort(values);
        const double low = values[values.size() / 100],
                     high = values[values.size() - 1 - values.size() / 100];
        bounds.low[axis] = std::max(bounds.low[axis], low - spare * (high - low));
        bounds.high[axis] = std::min(bounds.high[axis], high + spare * (high - low));
    }
    return bounds;
}

} // namespace

double CameraView::focalPx() const
{
    return 1.2 * size.height(); // about 45 degrees from top to bottom
}

double CameraView::depthOf(const glm::dvec3& point) const
{
    return glm::dot(point - positionOf(pose), toGlm(pose.axes[0]));
}

std::optional<QPointF> CameraView::project(const glm::dvec3& point) const
{
    const glm::dvec3 p = (point - positionOf(pose)) * rotationOf(pose);
    if (!(p.x > 1e-3 * glm::length(p)))
        return std::nullopt;
    return QPointF(size.width() / 2 - focalPx() * p.y / p.x, size.height() / 2 - focalPx() * p.z / p.x);
}

glm::dvec3 CameraView::rayThrough(const QPointF& at) const
{
    return rotationOf(pose) *
           glm::dvec3(1, (size.width() / 2 - at.x()) / focalPx(), (size.height() / 2 - at.y()) / focalPx());
}

Camera Camera::usual(const LiveFrame& frame, const QSizeF& size)
{
    const Box& box = frame.shownBounds;
    const glm::dvec3 sensor = positionOf(frame.plan.pose), span = box.high - box.low;
    Camera whole;
    whole.fit(box, size);
    // A street is far wider than tall, and is best seen from close behind its sensor. A room is seen whole.
    constexpr double largestRoomM = 40;
    const bool among =
        sensor.x > box.low.x && sensor.x < box.high.x && sensor.y > box.low.y && sensor.y < box.high.y;
    if (!among || std::max(span.x, span.y) <= std::max(largestRoomM, 3 * span.z)) {
        whole.fit(bulkOf(frame.request.document->map.cloud, box), size);
        return whole;
    }
    return {{sensor + glm::dvec3(std::min(6.0, 0.03 * span.x), 0, 0), 14, 27,
             std::min(46.0, 0.25 * whole.distanceM)}};
}

CameraView Camera::view(const QSizeF& size) const
{
    Pose pose = Pose::fromEuler(target, {0, pitchDeg, yawDeg});
    pose.position = target - distanceM * toGlm(pose.axes[0]);
    return {pose, size};
}

void Camera::orbit(const QPointF& dragPx)
{
    constexpr double degreesPerPx = 0.3;
    yawDeg -= degreesPerPx * dragPx.x();
    pitchDeg = std::clamp(pitchDeg + degreesPerPx * dragPx.y(), -90.0, 90.0);
}

void Camera::pan(const QPointF& dragPx, const QSizeF& size)
{
    const CameraView now = view(size);
    target += rotationOf(now.pose) * glm::dvec3(0, dragPx.x(), dragPx.y()) * (distanceM / now.focalPx());
}

void Camera::zoom(double factor, const glm::dvec3& about)
{
    factor = std::clamp(distanceM * factor, 1e-3, 1e8) / distanceM;
    target = about + (target - about) * factor;
    distanceM *= factor;
}

void Camera::fit(const Box& box, const QSizeF& size)
{
    target = (box.low + box.high) / 2.0;
    const CameraView now = view(size);
    distanceM = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 side(corner & 1 ? 0.5 : -0.5, corner & 2 ? 0.5 : -0.5, corner & 4 ? 0.5 : -0.5);
        const glm::dvec3 p = (side * (box.high - box.low)) * rotationOf(now.pose);
        distanceM = std::max(distanceM,
                             2.1 * now.focalPx() *
                                     std::max(std::abs(p.y) / size.width(), std::abs(p.z) / size.height()) -
                                 p.x);
    }
    distanceM = distanceM > 0 ? std::clamp(distanceM, 1e-3, 1e8) : 10;
}

} // namespace rangeloom
