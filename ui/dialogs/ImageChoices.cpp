#include "ui/dialogs/ImageChoices.h"

#include "pipeline/dataset/DatasetOptions.h"
#include "ui/Widgets.h"

#include <QDialog>

namespace rangeloom {

std::vector<ImageChoice> imageChoices(SequenceView view)
{
    std::vector<ImageChoice> choices;
    for (const ImageFormat& format : imageFormatTable()) {
        const bool mayBePicture = format.holds == ImageFormat::RangeOrPicture;
        if (mayBePicture)
            choices.push_back({QDialog::tr("Picture in colours, to look at"), &format, true});
        if (format.holds == ImageFormat::OneChannel || !isComparison(view))
            choices.push_back(
                {mayBePicture ? QDialog::tr("16-bit ranges, to compute with") : format.description, &format});
    }
    return choices;
}

QComboBox* sequenceViewBox()
{
    QComboBox* box = comboBox(settings::view.name, settings::view.help);
    box->addItems({QDialog::tr("the scan"), QDialog::tr("the map, from the scan's pose"),
                   QDialog::tr("the difference between the two"),
                   QDialog::tr("the residual against an earlier scan")});
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    return box;
}

std::optional<SequenceView> askForSequenceView(QWidget* parent)
{
    QDialog dialog(parent);
    QComboBox* box = sequenceViewBox();
    if (!ask(dialog, QDialog::tr("Export the range image"), QDialog::tr("Export the image of"), box))
        return std::nullopt;
    return SequenceView(box->currentIndex());
}

} // namespace rangeloom
