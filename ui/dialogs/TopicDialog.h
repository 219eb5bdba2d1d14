// Asks which of a recording's topics to take.
#pragma once

#include "rangeloom/Cloud.h"

class QWidget;

namespace rangeloom {

// Both are unset if cancelled.
std::optional<std::string> askForCloudTopic(QWidget* parent, const std::vector<RecordedTopic>& topics);
std::optional<std::string> askForPoseTopic(QWidget* parent, const std::vector<RecordedTopic>& topics);

} // namespace rangeloom
