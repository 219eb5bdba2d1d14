// A camera that orbits a target, with z up. Screen positions are in the widget's logical pixels.
#pragma once

#include "core/Geometry.h"
#include "pipeline/live/FigureOptions.h"

#include <QPointF>
#include <QSizeF>

namespace rangeloom {

// A camera's pose with the size of its screen.
struct CameraView {
    Pose pose;
    QSizeF size;

    double focalPx() const;
    std::optional<QPointF> project(const glm::dvec3& point) const; // nothing behind the camera
    glm::dvec3 rayThrough(const QPointF& at) const;                // one metre deep
    double depthOf(const glm::dvec3& point) const;
};

struct LiveFrame;

struct Camera : OrbitCamera {
    // That a document is first seen with.
    static Camera usual(const LiveFrame& frame, const QSizeF& size);

    CameraView view(const QSizeF& size) const;

    void orbit(const QPointF& dragPx);
    void pan(const QPointF& dragPx, const QSizeF& size);
    void zoom(double factor, const glm::dvec3& about); // which stays where it is on the screen
    void fit(const Box& box, const QSizeF& size);
};

} // namespace rangeloom
