// The sensor's pose, by numbers.
#pragma once

#include "core/Geometry.h"
#include "ui/Widgets.h"

namespace rangeloom {

// Six boxes: x, y, z, roll, pitch and yaw.
class PoseBoxes : public QWidget {
    Q_OBJECT
public:
    explicit PoseBoxes(const char* tip);

    Pose pose() const;
    void show(const Pose& pose);

signals:
    void edited(const rangeloom::Pose& pose);

private:
    std::array<QDoubleSpinBox*, 6> m_boxes{};
    std::array<double, 6> m_values{}; // unrounded, so that editing one leaves the others exact
};

class PosePanel : public QWidget {
    Q_OBJECT
public:
    PosePanel();

    void show(const Pose& pose, bool moved);

signals:
    void edited(const std::optional<rangeloom::Pose>& pose); // no pose puts the sensor back where it was

private:
    PoseBoxes* m_boxes;
    QPushButton* m_reset;
};

} // namespace rangeloom
