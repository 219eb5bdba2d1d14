// Moves the camera, and perhaps the sensor, after every frame, so that the rate of a moving view can be
// measured.
#pragma once

#include "core/Settings.h"
#include "core/Stopwatch.h"

#include <QObject>

namespace rangeloom {

class CloudView;
class Session;
struct Frame;

class Flight : public QObject {
public:
    Flight(FlightPath path, Session& session, CloudView& view);

private:
    void step(const Frame& frame);

    FlightPath m_path;
    Session& m_session;
    CloudView& m_view;
    Stopwatch m_clock;
};

} // namespace rangeloom
