#include "ui/view/Scales.h"

#include "pipeline/live/ChannelColours.h"
#include "ui/Text.h"

#include <QPainter>

namespace rangeloom {

namespace {

// The number with the fewest digits between two values, and of those the nearest to `wanted`.
double roundestBetween(double low, double high, double wanted)
{
    for (int power = int(std::ceil(std::log10(high))); power > -9; --power) {
        for (const double factor : {1.0, 0.5, 0.2}) {
            const double step = factor * std::pow(10, power);
            if (const double first = std::ceil(low / step), last = std::floor(high / step); first <= last)
                return step * std::clamp(std::round(wanted / step), first, last);
        }
    }
    return wanted;
}

// Round values at about even places along a scale that is not even.
std::vector<double> spreadTicks(const ColourScale& scale, double most)
{
    constexpr double leeway = 0.2; // of the distance between two
    const int gaps = std::max(1, int(most * (1 - leeway)));
    std::vector<double> ticks;
    for (int i = 0; i <= gaps; ++i)
        ticks.push_back(roundestBetween(scale.valueAt((i - leeway) / gaps),
                                        scale.valueAt((i + leeway) / gaps), scale.valueAt(double(i) / gaps)));
    return ticks;
}

} // namespace

std::vector<double> ticksBetween(double low, double high, double most, TickSteps kind)
{
    const double least = (high - low) / std::max(1.0, most);
    if (!(least > 0 && std::isfinite(least)))
        return {low};
    const double decade = std::pow(10, std::floor(std::log10(least)));
    const std::vector<double> steps = kind == TickSteps::Degrees && least > 10
                                          ? std::vector<double>{15, 30, 45, 90, 180, 360}
                                          : std::vector{decade, 2 * decade, 5 * decade, 10 * decade};
    const double step = *std::lower_bound(steps.begin(), steps.end() - 1, least);
    std::vector<double> ticks;
    for (int i = 0; i <= most + 1; ++i) {
        if (const double tick = (std::ceil(low / step - 1e-9) + i) * step + 0.0; tick <= high + 1e-9 * step)
            ticks.push_back(tick);
    }
    return ticks;
}

QString channelTitle(const std::string& channel)
{
    const bool metres =
        channel == "range" || channel == "x" || channel == "y" || channel == "z" || channel == heightChannel;
    return qt(printable(channel)) + (metres ? " (m)" : "");
}

void drawColourBar(QPainter& painter, const QRect& area, const Colouring& colouring, const QString& title)
{
    const int line = painter.fontMetrics().height();
    const QRect bar(area.x() + line + 4, area.y() + line / 2, 10, area.height() - line);
    const ColourTable& table = screenColours(colouring.colormap);
    QImage strip(1, int(table.size()), QImage::Format_RGB32);
    for (int i = 0; i < strip.height(); ++i)
        strip.setPixel(0, i, 0xff000000 | table[table.size() - 1 - i]);
    painter.drawImage(bar, strip);

    // Values too long for the bar, such as timestamps, are shown from their low end.
    const auto [low, high] = colouring.scale.limits();
    const double base = std::abs(low) > 1e4 * (high - low) && high > low ? low : 0;
    const double most = bar.height() / (1.5 * line);
    const ColourScale scale = colouring.scale.shifted(-base);
    for (const double tick : base != 0 || scale.isEven() ? ticksBetween(low - base, high - base, most)
                                                         : spreadTicks(scale, most)) {
        const int y = bar.bottom() - int(scale.shareOf(tick) * (bar.height() - 1));
        painter.drawLine(bar.right() + 1, y, bar.right() + 3, y);
        painter.drawText(QRect(bar.right() + 6, y - line / 2, area.right() - bar.right(), line),
                         Qt::AlignVCenter,
                         std::abs(tick) >= 1e4 ? qt((tick < 0 ? "-" : "") + shortCount(std::abs(tick)))
                                               : QString::number(tick, 'g', 5));
    }
    painter.save();
    painter.translate(area.x(), area.bottom());
    painter.rotate(-90);
    const QString label = base == 0 ? title : title + " from " + QString::number(base, 'g', 15);
    painter.drawText(QRect(0, 0, area.height(), line), Qt::AlignCenter,
                     painter.fontMetrics().elidedText(label, Qt::ElideRight, area.height()));
    painter.restore();
}

} // namespace rangeloom
