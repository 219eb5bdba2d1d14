#include "ui/panels/PosePanel.h"

#include <QFormLayout>
#include <QPushButton>

namespace rangeloom {

PoseBoxes::PoseBoxes(const char* tip)
{
    constexpr std::array names{"x", "y", "z", "roll", "pitch", "yaw"};
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    for (int i = 0; i < 6; ++i) {
        const bool angle = i >= 3;
        const double reach = angle ? 180 : limits::distanceM;
        m_boxes[i] = spinBox({names[i], "", angle ? "°" : "m", tip, -reach, reach, 0, angle ? 2 : 3});
        m_boxes[i]->setWrapping(angle);
        grid->addWidget(plainLabel(names[i]), i % 3, angle ? 2 : 0);
        grid->addWidget(m_boxes[i], i % 3, angle ? 3 : 1);
        connect(m_boxes[i], &QDoubleSpinBox::valueChanged, this, [this, i](double value) {
            m_values[i] = value;
            emit edited(pose());
        });
    }
    grid->setColumnStretch(1, 1);
    grid->setHorizontalSpacing(6);
}

Pose PoseBoxes::pose() const
{
    return Pose::fromEuler({m_values[0], m_values[1], m_values[2]}, {m_values[3], m_values[4], m_values[5]});
}

void PoseBoxes::show(const Pose& shown)
{
    if (shown == pose()) // other angles may give the same rotation
        return;
    const Vector3 angles = shown.rollPitchYawDeg();
    m_values = {shown.position.x, shown.position.y, shown.position.z, angles.x, angles.y, angles.z};
    for (int i = 0; i < 6; ++i)
        showValue(m_boxes[i], m_values[i]);
}

PosePanel::PosePanel()
    : m_boxes(new PoseBoxes("Or drag the sensor in the 3D view: its centre and arrows move it, and its ring "
                            "turns it (Shift: pitch, Ctrl: roll)")),
      m_reset(button(tr("Put the sensor back"), tr("To where the file or the sequence has it")))
{
    QFormLayout* form = makeForm(this, tr("Sensor pose"));
    form->addRow(m_boxes);
    form->addRow(m_reset);
    connect(m_boxes, &PoseBoxes::edited, this, [this](const Pose& pose) { emit edited(pose); });
    connect(m_reset, &QPushButton::clicked, this, [this] { emit edited(std::nullopt); });
}

void PosePanel::show(const Pose& pose, bool moved)
{
    m_reset->setEnabled(moved);
    m_boxes->show(pose);
}

} // namespace rangeloom
