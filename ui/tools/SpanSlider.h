// A slider with a handle for each end of a span. Places are shares of its length.
#pragma once

#include <QWidget>

#include <array>

namespace rangeloom {

class SpanSlider : public QWidget {
    Q_OBJECT
public:
    SpanSlider();

    void showShares(const std::array<double, 2>& shares);

signals:
    void dragged(int end, double share, bool starts); // the low end is 0

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

    QPointF placeOf(double share) const;
    double shareAt(const QPointF& at) const;

    std::array<double, 2> m_shares{0, 1};
    int m_held = 0;
    double m_grip = 0; // from the cursor to the middle of that handle
    bool m_starts = true;
};

} // namespace rangeloom
