#include "ui/Flight.h"

#include "ui/Session.h"
#include "ui/view/CloudView.h"

namespace rangeloom {

Flight::Flight(FlightPath path, Session& session, CloudView& view)
    : m_path(path), m_session(session), m_view(view)
{
    connect(&session, &Session::frameShown, this, &Flight::step);
}

void Flight::step(const Frame& frame)
{
    constexpr double degreesPerSecond = 30;
    constexpr double reachM = 40, topSpeedMps = 10; // the sensor goes to and fro along x, about the middle
    const double seconds = m_clock.ms() / 1000;
    Camera camera = m_view.camera();
    camera.yawDeg = degreesPerSecond * seconds;
    if (m_path != FlightPath::Orbit) {
        const glm::dvec3 middle = (frame.bounds.low + frame.bounds.high) / 2.0;
        Pose sensor = frame.plan.pose;
        sensor.position.x = middle.x + reachM * std::sin(topSpeedMps / reachM * seconds);
        m_session.moveSensor(sensor);
        camera = m_path == FlightPath::Above
                     ? Camera{{{middle.x, middle.y, sensor.position.z}, camera.yawDeg, 60, 90}}
                     : Camera{{positionOf(sensor), camera.yawDeg, 5, 2}};
    }
    m_view.setCamera(camera);
}

} // namespace rangeloom
