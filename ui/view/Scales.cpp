#include "ui/view/Scales.h"

#include "ui/Text.h"
#include "ui/Theme.h"

#include <QPainter>

namespace rangeloom {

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
    const ColourTable& table = colourTable(colouring.colormap);
    QImage strip(1, int(table.size()), QImage::Format_RGB32);
    for (int i = 0; i < strip.height(); ++i)
        strip.setPixel(0, i, 0xff000000 | table[table.size() - 1 - i]);
    painter.drawImage(bar, strip);

    // Values too long for the bar, such as timestamps, are shown from their low end.
    const auto [low, high] = colouring.limits;
    const double base = std::abs(low) > 1e4 * (high - low) && high > low ? low : 0;
    painter.setPen(theme::dimText);
    for (const double tick : ticksBetween(low - base, high - base, bar.height() / (1.5 * line))) {
        const int y =
            bar.bottom() - int((high > low ? (tick + base - low) / (high - low) : 0.5) * (bar.height() - 1));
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
