// Axis ticks and colour bars.
#pragma once

#include "pipeline/live/Colouring.h"

#include <QRect>
#include <QString>

class QPainter;

namespace rangeloom {

enum class TickSteps { Decimal, Degrees }; // such as 20 and 50; such as 15 and 45

// Round values between two ends, at most about `most` of them.
std::vector<double> ticksBetween(double low, double high, double most, TickSteps kind = TickSteps::Decimal);

// "range (m)"
QString channelTitle(const std::string& channel);

// An upright bar with its values, and its title running up beside it, in the painter's pen. Each value
// stands beside its own colour, however the scale is spread.
constexpr int colourBarWidth = 74;
void drawColourBar(QPainter& painter, const QRect& area, const Colouring& colouring, const QString& title);

} // namespace rangeloom
