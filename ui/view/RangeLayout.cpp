#include "ui/view/RangeLayout.h"

#include <QPainter>

#include <glm/trigonometric.hpp>

namespace rangeloom {
namespace {

constexpr int leftPx = 48, tickPx = 3;

QString degreesText(double degrees)
{
    return QString::number(degrees, 'g', 5) + "°";
}

// With beams, between the two rows whose elevations enclose it.
double rowOf(const SensorModel& model, double elevationDeg)
{
    if (model.beams.empty())
        return model.height * (model.fovUpDeg - elevationDeg) / (model.fovUpDeg - model.fovDownDeg);
    std::pair above(0.0, model.fovUpDeg);
    for (int row = 0; row <= model.height; ++row) {
        const auto below = row < model.height ? std::pair(row + 0.5, model.beams[row].elevationDeg)
                                              : std::pair(double(row), model.fovDownDeg);
        if (elevationDeg >= below.second && above.second > below.second)
            return above.first + (below.first - above.first) * (above.second - elevationDeg) /
                                     (above.second - below.second);
        above = below;
    }
    return model.height;
}

// Of a point in the sensor's frame, where the image is the unit square.
QPointF placeInImage(const SensorModel& model, const glm::dvec3& point)
{
    const double rhoM = std::hypot(point.x, point.y), elevationDeg = glm::degrees(std::atan2(point.z, rhoM));
    const double fromLeftDeg =
        std::fmod(model.fovLeftDeg - glm::degrees(std::atan2(point.y, point.x)) + 720, 360);
    const auto nearest = std::ranges::min_element(model.beams, {}, [&](const Beam& beam) {
        return std::abs(beam.elevationDegAt(rhoM) - elevationDeg);
    });
    const double row =
        model.beams.empty() ? rowOf(model, elevationDeg) : double(nearest - model.beams.begin()) + 0.5;
    return {fromLeftDeg / model.spanDeg(), row / model.height};
}

void drawAzimuths(QPainter& painter, const RangeLayout& layout)
{
    const QRect& area = layout.area;
    const double leftDeg = layout.model.azimuthDeg(layout.model.width * layout.visible.left()),
                 spanDeg = layout.model.spanDeg() * layout.visible.width();
    for (const double tick :
         ticksBetween(leftDeg - spanDeg, leftDeg, area.width() / 60.0, TickSteps::Degrees)) {
        const int x = area.x() + int((leftDeg - tick) / spanDeg * (area.width() - 1));
        painter.drawLine(x, area.bottom() + 1, x, area.bottom() + tickPx);
        painter.drawText(QRect(x - 40, area.bottom() + tickPx + 1, 80, painter.fontMetrics().height()),
                         Qt::AlignHCenter, degreesText(std::remainder(tick, 360) + 0.0));
    }
}

void drawElevations(QPainter& painter, const RangeLayout& layout, const QRect& area)
{
    const SensorModel& model = layout.model;
    const double top = layout.visible.top() * model.height, rows = layout.visible.height() * model.height;
    const int line = painter.fontMetrics().height();
    int lastY = area.bottom() + line - (layout.bands > 1 ? 4 : 0);
    for (const double tick : ticksBetween(model.elevationDeg(top + rows), model.elevationDeg(top),
                                          area.height() / (1.3 * line), TickSteps::Degrees)) {
        const int y = area.y() + int((rowOf(model, tick) - top) / rows * (area.height() - 1));
        if (lastY - y < line) // uneven beams can crowd the ticks
            continue;
        lastY = y;
        painter.drawLine(area.x() - tickPx, y, area.x() - 1, y);
        painter.drawText(QRect(0, std::max(0, y - line / 2), area.x() - tickPx - 2, line), Qt::AlignRight,
                         degreesText(tick));
    }
}

} // namespace

bool isTallImage(const SensorModel& model, int bands)
{
    constexpr double widestTallImage = 4; // times its height, in degrees
    return bands > 1 || model.spanDeg() < widestTallImage * (model.fovUpDeg - model.fovDownDeg);
}

QMargins RangeLayout::axesMargins(const QFontMetrics& font)
{
    return {leftPx, 4, font.horizontalAdvance("-180°") / 2, font.height() + 6};
}

QRect RangeLayout::withTrueWidth(int leastWidth) const
{
    const double trueWidth = area.height() * model.spanDeg() / (model.fovUpDeg - model.fovDownDeg) / bands;
    const int spare = int(std::max(0.0, area.width() - std::max<double>(trueWidth, leastWidth)));
    return area.adjusted(spare / 2, 0, -spare / 2, 0);
}

QRect RangeLayout::areaOf(int band) const
{
    constexpr int gapPx = 6;
    const int each = (area.height() - gapPx * (bands - 1)) / bands;
    return {area.x(), area.y() + band * (each + gapPx), area.width(), each};
}

QPointF RangeLayout::toArea(const QPointF& place, int band) const
{
    const QRect own = areaOf(band);
    return {own.x() + (place.x() - visible.x()) / visible.width() * own.width(),
            own.y() + (place.y() - visible.y()) / visible.height() * own.height()};
}

QPointF RangeLayout::toImage(const QPointF& at, int band) const
{
    const QRect own = areaOf(band);
    return visible.topLeft() + QPointF((at.x() - own.x()) / own.width() * visible.width(),
                                       (at.y() - own.y()) / own.height() * visible.height());
}

void RangeLayout::drawAxes(QPainter& painter) const
{
    drawAzimuths(painter, *this);
    for (int band = 0; band < bands; ++band)
        drawElevations(painter, *this, areaOf(band));
}

void RangeLayout::drawColourBars(QPainter& painter, const QString& title, const Colouring& image,
                                 const Colouring& difference) const
{
    const auto beside = [](const QRect& images) {
        return QRect(images.right() + 6, images.y(), colourBarWidth, images.height());
    };
    if (!title.isEmpty())
        drawColourBar(painter, beside(bands > 1 ? areaOf(ScanBand) | areaOf(MapBand) : area), image, title);
    if (bands > 1)
        drawColourBar(painter, beside(areaOf(DifferenceBand)), difference, "m");
}

void RangeLayout::drawBandNames(QPainter& painter, const Ink& ink) const
{
    for (int band = 0; band < bands && bands > 1; ++band)
        drawCard(painter, areaOf(band), Qt::AlignLeft | Qt::AlignTop,
                 std::array{"scan", "map", "scan − map"}[band], ink);
}

void RangeLayout::drawMeasurements(QPainter& painter, const LiveFrame& frame, const Ink& ink) const
{
    const auto placeOf = [&](const glm::dvec3& point) {
        return toArea(placeInImage(model, frame.plan.pose.inverse() * point), 0);
    };
    painter.save();
    painter.setClipRect(areaOf(0));
    rangeloom::drawMeasurements(painter, frame.request.edits.measurements, placeOf, areaOf(0), ink);
    painter.restore();
}

} // namespace rangeloom
