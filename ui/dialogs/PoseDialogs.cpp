#include "ui/dialogs/PoseDialogs.h"

#include "ui/panels/PosePanel.h"

#include <QDialog>
#include <QGridLayout>

namespace rangeloom {

std::optional<Pose> askForExtrinsic(QWidget* parent)
{
    QDialog dialog(parent);
    auto* boxes = new PoseBoxes("In the frame of the body whose poses these are");
    if (!ask(dialog, QDialog::tr("The LiDAR's place"),
             QDialog::tr("Where is the LiDAR on the body whose poses these are?"), boxes))
        return std::nullopt;
    return boxes->pose();
}

std::optional<CarrierBox> askForCarrier(QWidget* parent)
{
    constexpr std::array names{"x, forward", "y, left", "z, up"};
    QDialog dialog(parent);
    auto* table = new QWidget;
    auto* grid = new QGridLayout(table);
    grid->addWidget(plainLabel(QDialog::tr("From")), 0, 1);
    grid->addWidget(plainLabel(QDialog::tr("To")), 0, 2);
    std::array<QDoubleSpinBox*, 3> low{}, high{};
    for (int axis = 0; axis < 3; ++axis) {
        grid->addWidget(plainLabel(names[axis]), axis + 1, 0);
        grid->addWidget(low[axis] = spinBox(settings::carrier), axis + 1, 1);
        grid->addWidget(high[axis] = spinBox(settings::carrier), axis + 1, 2);
        low[axis]->setValue(-settings::carrier.initial);
    }
    if (!ask(dialog, QDialog::tr("The carrier's box"),
             QDialog::tr("Drop the points in this box, which is fixed to the sensor:"), table))
        return std::nullopt;
    return CarrierBox{{low[0]->value(), low[1]->value(), low[2]->value()},
                      {high[0]->value(), high[1]->value(), high[2]->value()}};
}

} // namespace rangeloom
