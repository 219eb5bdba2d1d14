// Stage times against the number of points, on log-log axes: the GPU solid, the CPU dashed.
#pragma once

#include "bench/Benchmark.h"

#include <QWidget>

namespace rangeloom {

class BenchChart : public QWidget {
public:
    BenchChart();

    void show(const std::vector<BenchRow>& rows, const std::string& cloud, bool baselines);

private:
    void paintEvent(QPaintEvent* event) override;
    void drawGrid(QPainter& painter) const;
    void drawSeries(QPainter& painter) const;
    void drawSpeedUps(QPainter& painter) const;
    QRectF plot() const;
    QPointF place(double points, double ms) const;

    std::vector<BenchRow> m_rows;
    std::vector<std::string> m_stages;
    std::string m_cloud;
    int m_firstPower = 3, m_lastPower = 9, m_lowPower = -2, m_highPower = 3;
};

} // namespace rangeloom
