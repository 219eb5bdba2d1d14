// The kinds of range image that the window offers to write.
#pragma once

#include "io/images/ImageFormats.h"
#include "rangeloom/Dataset.h"

#include <QString>

class QComboBox;
class QWidget;

namespace rangeloom {

struct ImageChoice {
    QString title;
    const ImageFormat* format;
    bool isPicture = false; // in colours, to look at
};

// A format that can hold a picture is offered twice, the picture first. A comparison has only one channel.
std::vector<ImageChoice> imageChoices(SequenceView view);

// Its items are in the order of SequenceView.
QComboBox* sequenceViewBox();
std::optional<SequenceView> askForSequenceView(QWidget* parent);

} // namespace rangeloom
