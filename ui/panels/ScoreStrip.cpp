#include "ui/panels/ScoreStrip.h"

#include "core/Text.h"
#include "rangeloom/Sequence.h"
#include "ui/Text.h"
#include "ui/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QSlider>
#include <QStyle>
#include <QTextDocument>
#include <QToolTip>

#include <cmath>

namespace rangeloom {
namespace {

constexpr double marginM = MergeOptions().marginM; // beyond this, merging and cleaning refuse the poses

// Logarithmic, from 3 mm to 3 m.
double barShare(double errorM)
{
    constexpr double leastM = 0.003, decades = 3;
    return std::clamp(std::log10(std::max(errorM, leastM) / leastM) / decades, 0.08, 1.0);
}

QColor barColour(double errorM)
{
    return errorM > marginM ? theme::bad : errorM > marginM / 2 ? theme::doubtful : theme::good;
}

} // namespace

QString scoreText(const ScanScore& score, const std::vector<std::string>& names)
{
    if (!score.against)
        return ScoreStrip::tr("no other scan overlaps it enough");
    return qtFormat("{:.3f} m from {}{}", score.errorM().value_or(0), printable(names[*score.against]),
                    score.revisitM > score.neighboursM ? ", a revisit" : "");
}

ScoreStrip::ScoreStrip(QSlider& slider) : m_slider(slider)
{
    setObjectName("scores");
    setFixedHeight(fontMetrics().height() + 8);
    hide();
}

void ScoreStrip::show(const PoseScores& scores, const std::vector<std::string>& names)
{
    m_scores = scores;
    m_names = names;
    update();
}

double ScoreStrip::xOf(std::int64_t scan) const
{
    const double handle = m_slider.style()->pixelMetric(QStyle::PM_SliderLength, nullptr, &m_slider);
    return handle / 2 +
           (width() - handle) * double(scan) / double(std::max<size_t>(2, m_scores.scans.size()) - 1);
}

std::int64_t ScoreStrip::scanAt(double x) const
{
    const double reach = std::max(3.0, (xOf(1) - xOf(0)) / 2);
    std::int64_t worst = -1;
    for (std::int64_t scan = 0; scan < std::ssize(m_scores.scans); ++scan) {
        if (std::abs(xOf(scan) - x) <= reach &&
            (worst < 0 || m_scores.scans[scan].errorM() > m_scores.scans[worst].errorM()))
            worst = scan;
    }
    return worst;
}

void ScoreStrip::paintEvent(QPaintEvent*)
{
    constexpr double widestBar = 9;
    QPainter painter(this);
    painter.fillRect(rect(), theme::base);
    painter.setPen(QPen(theme::line, 1, Qt::DashLine));
    const double marginY = height() * (1 - barShare(marginM));
    painter.drawLine(QLineF(0, marginY, width(), marginY));
    const double barWidth = std::clamp(xOf(1) - xOf(0) - 1, 1.0, widestBar);
    const std::vector<std::int64_t> order = m_scores.worst(m_scores.scans.size());
    for (auto scan = order.rbegin(); scan != order.rend();
         ++scan) { // the worst on top, where several share a pixel
        const double errorM = m_scores.scans[*scan].errorM().value_or(0),
                     barHeight = height() * barShare(errorM);
        painter.fillRect(QRectF(xOf(*scan) - barWidth / 2, height() - barHeight, barWidth, barHeight),
                         barColour(errorM));
    }
}

void ScoreStrip::mousePressEvent(QMouseEvent* event)
{
    if (const std::int64_t scan = scanAt(event->position().x()); scan >= 0)
        m_slider.setValue(int(scan));
}

bool ScoreStrip::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text = tr("Each scan's pose error. The dashed line is at %1 m, beyond which a map is too blurred "
                      "to merge or clean.")
                       .arg(marginM);
    if (const std::int64_t scan = scanAt(help->pos().x()); scan >= 0)
        text.prepend(qt(printable(m_names[scan])) + ": " + scoreText(m_scores.scans[scan], m_names) + "\n");
    QToolTip::showText(help->globalPos(), Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal), this);
    return true;
}

} // namespace rangeloom
