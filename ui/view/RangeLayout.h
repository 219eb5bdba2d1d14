// Where the range images lie on the screen or in a figure, and what is drawn around them.
#pragma once

#include "ui/view/Overlays.h"

namespace rangeloom {

// Whether it needs as much room as the 3D view.
bool isTallImage(const SensorModel& model, int bands);

struct RangeLayout {
    static constexpr int colourBarMargin = colourBarWidth + 8;
    static QMargins axesMargins(const QFontMetrics& font);

    SensorModel model;
    int bands = 1;
    QRectF visible; // the part that is shown, where the whole image is the unit square
    QRect area;     // of all the bands

    // A sweep's image is stretched to the area's height. But no image is made wider than its angles are.
    QRect withTrueWidth(int leastWidth) const;
    QRect areaOf(int band) const;

    // Between a place in the unit square and one in the area.
    QPointF toArea(const QPointF& place, int band) const;
    QPointF toImage(const QPointF& at, int band) const;

    // The first two use the painter's pen. With an empty title, only the difference has a bar.
    void drawAxes(QPainter& painter) const;
    void drawColourBars(QPainter& painter, const QString& title, const Colouring& image,
                        const Colouring& difference) const;
    void drawBandNames(QPainter& painter, const Ink& ink) const;
    void drawMeasurements(QPainter& painter, const LiveFrame& frame, const Ink& ink) const;
};

} // namespace rangeloom
