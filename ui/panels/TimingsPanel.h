// What each stage took, as numbers and as a rolling chart.
#pragma once

#include "ui/frame/Frame.h"

#include <QWidget>

#include <deque>

namespace rangeloom {

class TimingsPanel : public QWidget {
public:
    enum Row { Load, Upload, Index, Project, View, Transfer, Draw, RowCount };

    TimingsPanel();

    void addFrame(const Frame& frame);
    void addDraw(int view, double ms);

    // The window has reached the screen. It counts as a frame only if it shows a new one.
    void addSwap();

    // The median of the last few; nothing for a stage that has not run.
    std::optional<double> ms(Row row) const;

    // Over the last two seconds.
    double framesPerSecond() const;

private:
    using Sample = std::array<std::optional<double>, RowCount>;

    void paintEvent(QPaintEvent* event) override;
    void timerEvent(QTimerEvent* event) override;
    void drawChart(QPainter& painter, const QRect& area) const;
    QString nameOf(Row row) const;
    QString valueOf(Row row) const;

    std::deque<Sample> m_history;
    std::array<std::deque<double>, RowCount> m_recent;
    std::array<double, 2> m_drawMs{};
    std::deque<double> m_swapsMs;
    Stopwatch m_clock, m_sinceFrame, m_sincePaint;
    bool m_frameIsNew = false, m_stale = false, m_generated = true;
    ScreenPath m_path = ScreenPath::Cpu;
    IndexState m_index = IndexState::None;
    bool m_indexFailed = false;
    double m_imageShareRead = 1, m_viewShareRead = 1;
    std::int64_t m_points = 0;
};

} // namespace rangeloom
