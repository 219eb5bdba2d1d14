#include "ui/dialogs/BenchChart.h"

#include "ui/Text.h"
#include "ui/Theme.h"

#include <QPainter>

namespace rangeloom {

BenchChart::BenchChart()
{
    setMinimumSize(680, 400);
}

void BenchChart::show(const std::vector<BenchRow>& rows, const std::string& cloud, bool baselines)
{
    m_cloud = cloud;
    m_stages = {"generate", "bounds", "project", "indexed", "index", "floor", "copy to host"};
    if (baselines)
        m_stages.insert(m_stages.end(), {"sort", "textbook", "scalar loop"});
    m_rows.clear();
    m_lastPower = 6, m_lowPower = -1, m_highPower = 1;
    for (const BenchRow& row : rows) {
        if (row.cloud != cloud || std::find(m_stages.begin(), m_stages.end(), row.stage) == m_stages.end())
            continue;
        m_rows.push_back(row);
        const double power = std::log10(std::max(1e-4, row.medianMs));
        m_lastPower = std::max(m_lastPower, int(std::ceil(std::log10(double(row.points)) - 1e-9)));
        m_lowPower = std::min(m_lowPower, int(std::floor(power)));
        m_highPower = std::max(m_highPower, int(std::ceil(power)));
    }
    update();
}

QRectF BenchChart::plot() const
{
    const int line = fontMetrics().height();
    return QRectF(rect()).adjusted(84, 2 * line + 6, -140, -3 * line - 10);
}

QPointF BenchChart::place(double points, double ms) const
{
    return {plot().left() +
                plot().width() * (std::log10(points) - m_firstPower) / (m_lastPower - m_firstPower),
            plot().bottom() -
                plot().height() * (std::log10(std::max(1e-4, ms)) - m_lowPower) / (m_highPower - m_lowPower)};
}

void BenchChart::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), theme::base);
    painter.setPen(theme::text);
    painter.drawText(QPointF(plot().left(), 1.4 * fontMetrics().height()),
                     tr("Median time against points: %1").arg(qt(m_cloud)));
    drawGrid(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    drawSeries(painter);
    drawSpeedUps(painter);
    painter.setPen(theme::dimText);
    if (m_rows.empty())
        painter.drawText(plot(), Qt::AlignCenter, tr("No results for this cloud yet. Run times them all."));
}

void BenchChart::drawGrid(QPainter& painter) const
{
    const int line = fontMetrics().height();
    for (int power = m_firstPower; power <= m_lastPower; ++power) {
        const double points = std::pow(10, power), x = place(points, 1).x();
        painter.setPen(theme::raised);
        painter.drawLine(QLineF(x, plot().top(), x, plot().bottom()));
        painter.setPen(theme::dimText);
        painter.drawText(QRectF(x - 30, plot().bottom() + 4, 60, line), Qt::AlignHCenter,
                         qt(shortCount(points)));
    }
    for (int power = m_lowPower; power <= m_highPower; ++power) {
        const double ms = std::pow(10, power), y = place(1, ms).y();
        painter.setPen(theme::raised);
        painter.drawLine(QLineF(plot().left(), y, plot().right(), y));
        painter.setPen(theme::dimText);
        painter.drawText(QRectF(0, y - line / 2.0, plot().left() - 6, line), Qt::AlignRight,
                         QString::number(ms) + " ms");
    }
}

void BenchChart::drawSeries(QPainter& painter) const
{
    QPointF key(plot().right() + 16, plot().top() + 6);
    const auto addKey = [&](const QPen& pen, const QString& name) {
        painter.setPen(pen);
        painter.drawLine(key, key + QPointF(22, 0));
        painter.setPen(theme::text);
        painter.drawText(key + QPointF(28, 4), name);
        key.ry() += fontMetrics().height() + 4;
    };
    for (size_t i = 0; i < m_stages.size(); ++i) {
        const double widthPx = m_stages[i] == "project" || m_stages[i] == "indexed" ? 2.6 : 1.3;
        for (const char* backend : {"cuda", "cpu"}) {
            QPolygonF points;
            for (const BenchRow& row : m_rows) {
                if (row.stage == m_stages[i] && row.backend == backend)
                    points << place(double(row.points), row.medianMs);
            }
            painter.setPen(QPen(theme::series[i], widthPx,
                                backend == std::string_view("cpu") ? Qt::DashLine : Qt::SolidLine));
            painter.drawPolyline(points);
            painter.setPen(QPen(theme::series[i], widthPx + 3, Qt::SolidLine, Qt::RoundCap));
            painter.drawPoints(points);
        }
        addKey(QPen(theme::series[i], widthPx),
               m_stages[i] == "index" ? tr("build the index") : qt(m_stages[i]));
    }
    key.ry() += 8;
    addKey(QPen(theme::text, 1.5), "GPU");
    addKey(QPen(theme::text, 1.5, Qt::DashLine), "CPU");
}

void BenchChart::drawSpeedUps(QPainter& painter) const
{
    const int line = fontMetrics().height();
    const double y = plot().bottom() + line + 12;
    bool any = false;
    painter.setPen(theme::series[2]);
    for (const BenchRow& gpu : m_rows) {
        for (const BenchRow& cpu : m_rows) {
            if (gpu.stage != "project" || cpu.stage != "project" || gpu.backend != "cuda" ||
                cpu.backend != "cpu" || gpu.points != cpu.points)
                continue;
            const double factor = cpu.medianMs / gpu.medianMs;
            painter.drawText(QRectF(place(double(gpu.points), 1).x() - 30, y, 60, line), Qt::AlignHCenter,
                             qtFormat("{:.{}f}×", factor, factor < 10 ? 1 : 0));
            any = true;
        }
    }
    if (any)
        painter.drawText(QRectF(plot().right() + 30, y, 110, line), tr("GPU speed-up"));
}

} // namespace rangeloom
