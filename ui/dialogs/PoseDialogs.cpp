#include "ui/dialogs/PoseDialogs.h"

#include "ui/panels/PosePanel.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QMessageBox>
#include <QVBoxLayout>

namespace rangeloom {

std::optional<Pose> askForExtrinsic(QWidget* parent)
{
    QDialog dialog(parent);
    dialog.setWindowTitle(QDialog::tr("The LiDAR's place"));
    auto* boxes = new PoseBoxes("In the frame of the body whose poses these are");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(plainLabel(QDialog::tr("Where is the LiDAR on the body whose poses these are?")));
    layout->addWidget(boxes);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return dialog.exec() == QDialog::Accepted ? std::optional(boxes->pose()) : std::nullopt;
}

UnsavedPoses askAboutUnsavedPoses(QWidget* parent)
{
    const auto answer =
        QMessageBox::warning(parent, QMessageBox::tr("Unsaved poses"),
                             QMessageBox::tr("Poses were nudged or snapped, and are not saved."),
                             QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Save      ? UnsavedPoses::Save
           : answer == QMessageBox::Discard ? UnsavedPoses::Discard
                                            : UnsavedPoses::Keep;
}

} // namespace rangeloom
