// The sensor's pose, by numbers.
#pragma once

#include "core/Pose.h"
#include "ui/Widgets.h"

namespace rl {

class PosePanel : public QWidget {
    Q_OBJECT
public:
    PosePanel();

    void show(const Pose& pose, bool moved);

signals:
    void edited(const std::optional<rl::Pose>& pose); // nothing puts the sensor back

private:
    Pose pose() const;

    std::array<QDoubleSpinBox*, 6> m_boxes{};
    std::array<double, 6> m_values{}; // unrounded, so that editing one leaves the others exact
    QPushButton* m_reset;
};

} // namespace rl
