// Surrounds the range canvas with its axes, in degrees, and its colour bars.
#pragma once

#include "ui/view/RangeCanvas.h"

namespace rangeloom {

class RangeAxes : public QWidget {
public:
    explicit RangeAxes(RangeCanvas* canvas);

    void show(const Frame& frame, const Colouring& image, const Colouring& difference);

private:
    struct Shown {
        SensorModel model;
        int bands = 0;
        QString title; // empty for no colour bar
        Colouring image, difference;

        bool operator==(const Shown&) const = default;
    };

    QMargins leastMargins() const;
    void placeCanvas();
    QSize minimumSizeHint() const override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    RangeCanvas* m_canvas;
    Shown m_shown;
};

} // namespace rangeloom
