// What is drawn over the points, in the window and in a figure alike.
#pragma once

#include "pipeline/live/LiveFrame.h"
#include "ui/view/Camera.h"
#include "ui/view/Scales.h"

#include <QColor>
#include <QFontMetrics>

namespace rangeloom {

struct Ink {
    QColor paper, text, dimText, card;
    QColor empty; // a range image's pixel with no point
    QColor scan;  // beside its map

    static Ink onDark();
    static Ink onLight();
};

void drawMarker(QPainter& painter, const QPointF& at, const QColor& colour = Qt::white);
void drawCard(QPainter& painter, const QRect& within, Qt::Alignment corner, const QString& text,
              const Ink& ink);

// The legend's own, and removed points where there are any.
std::vector<KeyEntry> keyOf(const LiveFrame& frame, const Legend& legend);

// A colour bar, unless the legend has its own colours, above a key.
class LegendCard {
public:
    LegendCard(const Legend& legend, const Colouring& colouring, std::vector<KeyEntry> key,
               const QFontMetrics& font, int mostHeight, int barHeight);

    QSize size() const { return m_size; } // empty where there is nothing to say
    void draw(QPainter& painter, const QPoint& topLeft, const Ink& ink) const;

    bool operator==(const LegendCard&) const = default;

private:
    QString m_title;
    Colouring m_colouring;
    std::vector<KeyEntry> m_key;
    int m_barHeight, m_line, m_rows = 1, m_columnWidth = 0;
    QSize m_size;
};

using PlaceOf = std::function<std::optional<QPointF>(const glm::dvec3&)>;
void drawMeasurements(QPainter& painter, const std::vector<Measurement>& measurements, const PlaceOf& placeOf,
                      const QRect& within, const Ink& ink);

// The rest is for the 3D view.
void drawTrajectory(QPainter& painter, const CameraView& view, const LiveRequest& request);
// Its open sides are drawn at the cloud's bounds.
void drawClipBox(QPainter& painter, const CameraView& view, const ClipBox& clip, const Box& bounds);
void drawWorldAxes(QPainter& painter, const CameraView& view, const QPoint& bottomLeft, const Ink& ink);
void drawScaleBar(QPainter& painter, double pixelsPerM, const QPoint& bottomRight, const Ink& ink);

} // namespace rangeloom
