#include "ui/figure/Figure.h"

#include "io/files/InputFile.h"
#include "pipeline/live/Shading.h"
#include "ui/view/RangeLayout.h"
#include "ui/view/SensorGizmo.h"

#include <QBuffer>
#include <QPainter>

namespace rangeloom {
namespace {

constexpr int marginPx = 12, fontPx = 14;

QImage asImage(const Pixels& pixels, const QSize& size)
{
    return QImage(
        reinterpret_cast<uchar*>(pixels.data()), size.width(), size.height(),
        QImage::Format_ARGB32_Premultiplied, [](void* held) { delete static_cast<Pixels*>(held); },
        new Pixels(pixels));
}

// Pixel for pixel, whatever the painter's scale.
void paste(QPainter& painter, const QRect& pixels, const QImage& image)
{
    painter.save();
    painter.resetTransform();
    painter.drawImage(pixels.topLeft(), image);
    painter.restore();
}

QImage shadedBand(const Stills& stills, int band, const FigureOptions& look, const QSize& size)
{
    const LiveFrame& frame = stills.frame;
    const SensorModel& model = frame.plan.model;
    const Shading shading =
        band == DifferenceBand
            ? Shading{differenceColouring(look.differenceLimitM)}
            : shadingOf(frame, frame.imageLegend, frame.imageLegend.colouring(look.imageColours));
    const auto [left, top, width, height] = look.imagePart;
    const glm::dvec4 window(left * model.width, top * model.height, width * model.width,
                            height * model.height);
    return asImage(shadeImage({stills.image.data() + band * model.pixels(), model.width, model.height},
                              shading, window, size.width(), size.height()),
                   size);
}

// A figure has no panel beside it that would name the classes.
std::vector<KeyEntry> keyWithClasses(const LiveFrame& frame, const Legend& legend)
{
    std::vector<KeyEntry> key = keyOf(frame, legend);
    if (!legend.showsClasses || !legend.key.empty())
        return key;
    constexpr size_t mostClasses = 48;
    const Classes& classes = *frame.request.document->classes;
    for (const auto* list : {&classes.evaluation().classes, &classes.ignored()}) {
        for (const ClassIou& each : *list) {
            const std::int64_t points = legend.channel == labelChannel ? each.points : each.predicted;
            if (points > 0 && !frame.request.edits.hiddenClasses.contains(each.label) &&
                key.size() < mostClasses)
                key.push_back({each.name, classes.colour(each.label)});
        }
    }
    return key;
}

} // namespace

double Figure::scaleOf(const FigureOptions& options)
{
    constexpr double usualPixels = 1280 * 720, leastSide = 200; // of the window's
    return std::max(1.0, std::min(std::sqrt(options.width * double(options.height) / usualPixels),
                                  std::min(options.width, options.height) / leastSide));
}

void Figure::check(const FigureOptions& options)
{
    settings::figureSide.check(options.width);
    settings::figureSide.check(options.height);
    if (std::int64_t(options.width) * options.height > limits::imagePixels)
        fail<UsageError>("a figure of {}x{} is past the limit of {} pixels", options.width, options.height,
                         countText(limits::imagePixels));
}

Figure::Figure(FigureOptions options, const LiveFrame& shown)
    : m_options(std::move(options)), m_scale(scaleOf(m_options)),
      m_ink(m_options.background == Background::Dark ? Ink::onDark() : Ink::onLight())
{
    check(m_options);
    const QRect whole(0, 0, int(std::ceil(m_options.width / m_scale)),
                      int(std::ceil(m_options.height / m_scale)));
    const double imageShare = m_options.views == FigureViews::Both
                                  ? (isTallImage(shown.plan.model, shown.bands) ? 0.5 : 0.3)
                                  : double(m_options.views == FigureViews::Image);
    const int imageTop = int(std::lround(whole.height() * (1 - imageShare)));
    m_viewArea = {0, 0, whole.width(), imageTop};
    m_imageArea = whole.adjusted(0, imageTop, 0, 0);
    m_camera = m_options.camera
                   ? Camera{*m_options.camera}
                   : Camera::usual(shown, m_viewArea.isEmpty() ? whole.size() : m_viewArea.size());
}

QRect Figure::inPixels(const QRect& area) const
{
    const auto scaled = [&](int px) { return int(std::lround(px * m_scale)); };
    return QRect(QPoint(scaled(area.left()), scaled(area.top())),
                 QPoint(scaled(area.right() + 1) - 1, scaled(area.bottom() + 1) - 1)) &
           QRect(0, 0, m_options.width, m_options.height);
}

LiveRequest Figure::requestLike(LiveRequest request) const
{
    const QSize size = inPixels(m_viewArea).size();
    const CameraView view = m_camera.view(size);
    request.viewport =
        m_viewArea.isEmpty() ? Viewport() : Viewport{view.pose, size.width(), size.height(), view.focalPx()};
    // As in a window, so that a surface that is closed there is closed here.
    constexpr double pointsDown = 270;
    request.pointPx = m_options.pointPx.value_or(int(std::clamp<double>(
        std::round(size.height() / pointsDown), LiveRequest().pointPx, settings::figurePoint.max)));
    request.scanColour = m_ink.scan.rgb() & 0xffffff;
    request.continuous = false;
    return request;
}

QImage Figure::draw(const Stills& stills) const
{
    QImage figure(m_options.width, m_options.height,
                  m_options.background == Background::Clear ? QImage::Format_ARGB32_Premultiplied
                                                            : QImage::Format_RGB32);
    if (figure.isNull())
        throw std::bad_alloc();
    figure.fill(m_options.background == Background::Clear ? Qt::transparent : m_ink.paper);
    QPainter painter(&figure);
    QFont font = painter.font();
    font.setPixelSize(fontPx);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    painter.setFont(font);
    painter.scale(m_scale, m_scale);
    painter.setRenderHint(QPainter::Antialiasing);
    if (!m_viewArea.isEmpty())
        drawCloud(painter, stills);
    if (!m_imageArea.isEmpty())
        drawImages(painter, stills);
    painter.end();
    return figure;
}

void Figure::drawCloud(QPainter& painter, const Stills& stills) const
{
    const LiveFrame& frame = stills.frame;
    const LiveRequest& request = frame.request;
    const QRect pixels = inPixels(m_viewArea);
    const Colouring colouring = frame.viewLegend.colouring(m_options.viewColours);
    paste(painter, pixels,
          asImage(shadeView({stills.view.data(), pixels.width(), pixels.height()},
                            shadingOf(frame, frame.viewLegend, colouring),
                            m_options.isFlat ? 0 : lightingPxFor(request.pointPx)),
                  pixels.size()));
    const CameraView view{request.viewport.camera, QSizeF(pixels.size()) / m_scale};
    painter.save();
    painter.setClipRect(m_viewArea);
    if (m_options.has(Decoration::Sensor)) {
        drawTrajectory(painter, view, request);
        SensorGizmo(view, frame.plan.pose).draw(painter, frame.plan.model, SensorGizmo::None, m_ink.text);
    }
    drawMeasurements(
        painter, request.edits.measurements, [&](const glm::dvec3& point) { return view.project(point); },
        m_viewArea, m_ink);
    const QRect within = m_viewArea.adjusted(marginPx, marginPx, -marginPx, -marginPx);
    if (m_options.has(Decoration::ColourBar)) {
        const LegendCard card(frame.viewLegend, colouring, keyWithClasses(frame, frame.viewLegend),
                              painter.fontMetrics(), within.height(), m_viewArea.height() / 3);
        card.draw(painter, within.topRight() - QPoint(card.size().width(), 0), m_ink);
    }
    if (m_options.has(Decoration::Axes))
        drawWorldAxes(painter, view, within.bottomLeft(), m_ink);
    if (m_options.has(Decoration::ScaleBar))
        drawScaleBar(painter, view.focalPx() / m_camera.distanceM, within.bottomRight(), m_ink);
    painter.restore();
}

void Figure::drawImages(QPainter& painter, const Stills& stills) const
{
    const LiveFrame& frame = stills.frame;
    const Legend& legend = frame.imageLegend;
    const bool hasAxes = m_options.has(Decoration::Axes), hasBars = m_options.has(Decoration::ColourBar);
    std::vector<KeyEntry> key =
        hasBars && legend.ownColours ? keyWithClasses(frame, legend) : std::vector<KeyEntry>();
    if (!m_viewArea.isEmpty() && legend.channel == frame.viewLegend.channel)
        key.clear(); // the 3D view has it
    const LegendCard card(legend, {}, key, painter.fontMetrics(), m_imageArea.height() - 2 * marginPx, 0);

    QMargins margins = hasAxes ? RangeLayout::axesMargins(painter.fontMetrics()) + marginPx / 2 : QMargins();
    if (hasBars && (!legend.ownColours || frame.bands > 1))
        margins.setRight(RangeLayout::colourBarMargin + marginPx);
    margins.setRight(margins.right() + (key.empty() ? 0 : card.size().width() + marginPx));
    if (const QRect room = m_imageArea.marginsRemoved(margins);
        room.width() < 2 * marginPx || room.height() < 2 * marginPx * frame.bands)
        fail<UsageError>("a figure of {}x{} has no room for the range image beside its axes and colour bar",
                         m_options.width, m_options.height);
    const auto [left, top, width, height] = m_options.imagePart;
    RangeLayout layout{
        frame.plan.model, frame.bands, {left, top, width, height}, m_imageArea.marginsRemoved(margins)};
    if (!margins.isNull())
        layout.area = layout.withTrueWidth(2 * marginPx);

    for (int band = 0; band < frame.bands; ++band) {
        const QRect area = layout.areaOf(band), pixels = inPixels(area);
        if (m_options.background != Background::Clear)
            painter.fillRect(QRectF(QPointF(pixels.topLeft()) / m_scale, QSizeF(pixels.size()) / m_scale),
                             m_ink.empty);
        paste(painter, pixels, shadedBand(stills, band, m_options, pixels.size()));
    }
    layout.drawMeasurements(painter, frame, m_ink);
    painter.setPen(m_ink.dimText);
    if (hasAxes) {
        layout.drawAxes(painter);
        layout.drawBandNames(painter, m_ink);
    }
    painter.setPen(m_ink.dimText);
    if (hasBars)
        layout.drawColourBars(painter, legend.ownColours ? "" : channelTitle(legend.channel),
                              legend.colouring(m_options.imageColours),
                              differenceColouring(m_options.differenceLimitM));
    if (!key.empty())
        card.draw(painter, {m_imageArea.right() - card.size().width() - marginPx / 2, layout.area.top()},
                  m_ink);
}

QImage figureOfLastFrame(FrameRenderer& renderer, const FigureOptions& options)
{
    const Figure figure(options, renderer.frame());
    return figure.draw(renderer.stillsAside(figure.requestLike(renderer.frame().request)));
}

QImage pictureOfImage(const Stills& stills, int band, const FigureOptions& look)
{
    FigureOptions whole = look;
    whole.imagePart = FigureOptions().imagePart;
    QImage picture(stills.frame.plan.model.width, stills.frame.plan.model.height, QImage::Format_RGB32);
    picture.fill(QColor(emptyColour));
    QPainter(&picture).drawImage(0, 0, shadedBand(stills, band, whole, picture.size()));
    return picture;
}

void checkPictureOutput(const Path& path, const InputGuard& inputs)
{
    if (extensionOf(path) != ".png")
        fail<UsageError>("{}: a picture's name ends in .png", path.string());
    inputs.check(path);
    OutputFile::checkWritable(path);
}

void savePng(const Path& path, const QImage& image)
{
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        throw FileError(path, "the picture could not be encoded");
    writeText(path, {buffer.data().constData(), size_t(buffer.size())});
}

} // namespace rangeloom
