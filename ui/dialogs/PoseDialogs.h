// The questions that a sequence's poses raise.
#pragma once

#include "rangeloom/Sequence.h"

#include <optional>

class QWidget;

namespace rangeloom {

// The LiDAR's pose on the body; unset if cancelled.
std::optional<Pose> askForExtrinsic(QWidget* parent);

std::optional<CarrierBox> askForCarrier(QWidget* parent);

} // namespace rangeloom
