#include "ui/panels/TimingsPanel.h"

#include "ui/Text.h"
#include "ui/Theme.h"

#include <QPainter>

namespace rangeloom {
namespace {

constexpr size_t historyFrames = 120, recentFrames = 9;
constexpr double rateWindowMs = 2000;
constexpr int repaintMs = 250; // repainting with every frame would slow what it measures

QColor colourOfRow(int row)
{
    constexpr std::array<int, TimingsPanel::RowCount> series{0, 1, 7, 2, 3, 4, 5};
    return theme::series[series.at(row)];
}

} // namespace

TimingsPanel::TimingsPanel()
{
    setMinimumSize(220, 16 * fontMetrics().height());
    setToolTip(tr("Measured with CUDA events on the GPU, a steady clock on the CPU, and OpenGL timer queries "
                  "for the draw.\n"
                  "A stage runs only when its input changes: tick Run continuously to measure them all.\n"
                  "A large cloud is indexed in the background. After that, each picture reads only the "
                  "points that it may show."));
    startTimer(repaintMs);
}

void TimingsPanel::addFrame(const Frame& frame)
{
    const FrameTimes& t = frame.times;
    const Sample sample{t.load,
                        t.upload,
                        t.index,
                        t.project,
                        t.view,
                        t.transfer,
                        m_drawMs[0] > 0 ? std::optional(m_drawMs[0] + m_drawMs[1]) : std::nullopt};
    if (t.load && !frame.request.document->sequence)
        m_recent = {};
    for (int row = 0; row < RowCount; ++row) {
        // Only a run of like frames has a median worth showing.
        if (sample[row] && !frame.request.continuous)
            m_recent[row].clear();
        if (sample[row])
            m_recent[row].push_back(*sample[row]);
        if (m_recent[row].size() > recentFrames)
            m_recent[row].pop_front();
    }
    m_history.push_back(sample);
    if (m_history.size() > historyFrames)
        m_history.pop_front();
    m_generated = frame.request.document->scene.has_value();
    m_path = frame.path;
    m_index = frame.index;
    m_indexFailed = !frame.indexFailure.empty();
    m_imageShareRead = frame.imageShareRead;
    m_viewShareRead = frame.viewShareRead;
    m_points = frame.counts.points();
    m_frameIsNew = m_stale = true;
    m_sinceFrame.lapMs();
    if (m_sincePaint.ms() >
        repaintMs) // along with the frame, as each repaint of its own costs as much as one
        update();
}

void TimingsPanel::addDraw(int view, double ms)
{
    m_drawMs.at(view) = ms;
    if (m_swapsMs.size() < recentFrames) // too few frames follow to carry it
        m_recent[Draw] = {m_drawMs[0] + m_drawMs[1]};
    m_stale = true;
}

void TimingsPanel::addSwap()
{
    if (std::exchange(m_frameIsNew, false))
        m_swapsMs.push_back(m_clock.ms());
}

std::optional<double> TimingsPanel::ms(Row row) const
{
    return m_recent[row].empty() ? std::nullopt
                                 : std::optional(median({m_recent[row].begin(), m_recent[row].end()}));
}

double TimingsPanel::framesPerSecond() const
{
    return m_swapsMs.size() < 4
               ? 0
               : 1000 * double(m_swapsMs.size() - 1) / (m_swapsMs.back() - m_swapsMs.front());
}

void TimingsPanel::timerEvent(QTimerEvent*)
{
    for (; !m_swapsMs.empty() && m_swapsMs.front() < m_clock.ms() - rateWindowMs; m_stale = true)
        m_swapsMs.pop_front();
    if (m_stale && m_sinceFrame.ms() > repaintMs)
        update();
}

QString TimingsPanel::nameOf(Row row) const
{
    const char* transfer = m_path == ScreenPath::Interop ? "Interop map"
                           : m_path == ScreenPath::Copy  ? "Copy to host"
                                                         : "Copy to OpenGL";
    return std::array{m_generated ? "Generate" : "Load",
                      "Upload",
                      m_index == IndexState::ReadyOnHost ? "Index, on the host" : "Index",
                      "Project",
                      "3D view",
                      transfer,
                      "Draw"}[row];
}

QString TimingsPanel::valueOf(Row row) const
{
    if (row == Index && m_index == IndexState::Building)
        return tr("building…");
    if (row == Index && m_index == IndexState::None)
        return m_indexFailed ? tr("no room") : "–";
    const std::optional<double> time = ms(row);
    return time ? qtFormat("{:.{}f} ms", *time, *time < 1 ? 3 : *time < 100 ? 2 : 0) : "–";
}

void TimingsPanel::paintEvent(QPaintEvent*)
{
    m_stale = false;
    m_sincePaint.lapMs();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRect line(10, 6, width() - 20, fontMetrics().height() + 2);
    const auto drawLine = [&](const QString& name, const QString& value, int indent) {
        painter.setPen(theme::dimText);
        painter.drawText(line.adjusted(indent, 0, 0, 0), Qt::AlignVCenter, name);
        painter.setPen(theme::text);
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, value);
        line.translate(0, line.height());
    };
    for (int row = 0; row < RowCount; ++row) {
        painter.fillRect(line.x(), line.center().y() - 3, 8, 8, colourOfRow(row));
        drawLine(nameOf(Row(row)), valueOf(Row(row)), 14);
    }
    line.translate(0, 4);
    const double projectMs = ms(Project).value_or(0), rate = framesPerSecond();
    const auto percent = [](double share) { return qtFormat("{:.{}f}%", 100 * share, share < 0.1 ? 1 : 0); };
    drawLine(tr("Read: image, 3D view"), percent(m_imageShareRead) + ", " + percent(m_viewShareRead), 0);
    drawLine(tr("Points a second"), projectMs > 0 ? qt(shortCount(1000 * double(m_points) / projectMs)) : "–",
             0);
    drawLine(tr("Frames a second"), rate > 0 ? QString::number(rate, 'f', 1) : tr("idle"), 0);
    drawChart(painter, QRect(line.topLeft() + QPoint(0, 6), QPoint(line.right(), height() - 8)));
}

void TimingsPanel::drawChart(QPainter& painter, const QRect& area) const
{
    double lowMs = 1, highMs = 10;
    for (const Sample& sample : m_history) {
        for (int row = Project; row < RowCount; ++row) {
            lowMs = std::min(lowMs, std::max(0.01, sample[row].value_or(1)));
            highMs = std::max(highMs, sample[row].value_or(1));
        }
    }
    const int low = int(std::floor(std::log10(lowMs))), high = int(std::ceil(std::log10(highMs))),
              line = fontMetrics().height();
    const QRectF plot = area.adjusted(fontMetrics().horizontalAdvance("1000 ms") + 4, line / 2, 0, -line / 2);
    const auto yOf = [&](double ms) {
        return plot.bottom() - plot.height() * std::clamp((std::log10(ms) - low) / (high - low), 0.0, 1.0);
    };
    painter.fillRect(plot, theme::base);
    for (int decade = low; decade <= high; ++decade) {
        const double ms = std::pow(10, decade), y = yOf(ms);
        painter.setPen(theme::line);
        painter.drawLine(QLineF(plot.left(), y, plot.right(), y));
        painter.setPen(theme::dimText);
        if (plot.height() / (high - low) >= line || (decade - low) % 2 == 0)
            painter.drawText(QRectF(0, y - line / 2.0, plot.left() - 4, line), Qt::AlignRight,
                             QString::number(ms) + " ms");
    }
    for (int row = Project; row < RowCount; ++row) {
        QPolygonF points;
        for (size_t i = 0; i < m_history.size(); ++i) {
            if (const auto ms = m_history[i][row])
                points << QPointF(plot.right() - 2 -
                                      (plot.width() - 4) * double(m_history.size() - 1 - i) / historyFrames,
                                  yOf(*ms));
        }
        painter.setPen(QPen(colourOfRow(row), 1));
        painter.drawPolyline(points);
        painter.setPen(QPen(colourOfRow(row), 3));
        if (!points.empty())
            painter.drawPoint(points.back());
    }
}

} // namespace rangeloom
