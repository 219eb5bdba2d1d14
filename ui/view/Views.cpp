#include "ui/view/Views.h"

#include "ui/Widgets.h"

#include <QCheckBox>
#include <QToolButton>
#include <QVBoxLayout>

namespace rangeloom {
namespace {

QWidget* stacked(QWidget* controls, QWidget* view)
{
    auto* pane = new QWidget;
    auto* column = new QVBoxLayout(pane);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(controls);
    column->addWidget(view, 1);
    return pane;
}

// Nothing, for the background of the 3D view.
QString emptyPixelText(const LiveFrame& frame, const PickRequest& place)
{
    const SensorModel& model = frame.plan.model;
    if (!place.band || place.row < 0 || place.row >= model.height || place.column < 0 ||
        place.column >= model.width)
        return {};
    return qtFormat("no return{}, at row {} column {}\nazimuth {:.2f}°   elevation {:.2f}°",
                    frame.pointsNotShown > 0 ? " among the points that are shown" : "", place.row,
                    place.column, wrappedDeg(model.azimuthDeg(place.column + 0.5)),
                    model.elevationDeg(place.row + 0.5));
}

} // namespace

Views::Views(Session& session)
    : QSplitter(Qt::Vertical), m_session(session), m_differenceLimit(spinBox(settings::differenceLimit)),
      m_layer(spinBox(settings::shownLayer))
{
    setChildrenCollapsible(false);
    addWidget(stacked(m_cloudControls, m_cloud));
    addWidget(stacked(m_rangeControls, m_axes));
    setStretchFactor(0, 2);
    setStretchFactor(1, 1);
    setSizes({2000, 1000});
    addCloudControls();
    m_differenceLimit->setPrefix("difference ±");
    m_differenceLimit->setMinimumWidth(fontMetrics().horizontalAdvance("difference ±00.00 m") + 24);
    m_rangeControls->addWidget(m_differenceLimit);
    m_differenceLimit->hide();
    m_layer->setPrefix("layer ");
    m_layer->setMinimumWidth(fontMetrics().horizontalAdvance("layer 00") + 28);
    m_rangeControls->addWidget(m_layer);
    m_layer->hide();
    connect(m_layer, &QDoubleSpinBox::valueChanged, this,
            [this](double layer) { m_session.set(&LiveRequest::layer, int(layer) - 1); });

    connect(&session, &Session::documentShown, this, [this](const Frame& frame) {
        if (m_session.isReload())
            return;
        const bool isTall = isTallImage(frame.plan.model, frame.bands);
        if (std::exchange(m_showsTallImage, isTall) != isTall)
            setSizes(isTall ? QList{1000, 1000} : QList{2000, 1000});
        m_cloud->showDocument(frame);
        m_range->showAll();
        m_range->showPick({});
    });
    connect(&session, &Session::frameShown, this, &Views::showFrame);
    connect(&session, &Session::readoutsDue, this, &Views::showControls);
    connect(&session.worker(), &FrameWorker::picked, this, &Views::showPick);
    connect(m_cloud, &CloudView::viewportChanged, this,
            [this](const Viewport& port) { m_session.set(&LiveRequest::viewport, port); });
    connect(m_cloud, &CloudView::hovered, this, &Views::hover);
    connect(m_range, &RangeCanvas::hovered, this, &Views::hover);
    connect(m_cloudControls, &ColourControls::channelChosen, this,
            [this](const std::string& name) { m_session.set(&LiveRequest::viewChannel, name); });
    connect(m_rangeControls, &ColourControls::channelChosen, this,
            [this](const std::string& name) { m_session.set(&LiveRequest::imageChannel, name); });
    connect(m_cloudControls, &ColourControls::colouringChanged, this, &Views::recolour);
    connect(m_rangeControls, &ColourControls::colouringChanged, this, &Views::recolour);
    connect(m_differenceLimit, &QDoubleSpinBox::valueChanged, this, &Views::recolour);
}

void Views::addCloudControls()
{
    QDoubleSpinBox* size =
        spinBox({"point size", "", "px", "The size of a point", 1, 8, double(LiveRequest().pointPx), 0});
    size->setMinimumWidth(fontMetrics().horizontalAdvance("8 px") + 28);
    const auto setSize = [this, size] {
        m_session.set(&LiveRequest::pointPx, int(std::lround(size->value() * devicePixelRatioF())));
    };
    connect(size, &QDoubleSpinBox::valueChanged, this, setSize);
    connect(m_cloud, &PictureWidget::scaleChanged, this, setSize);
    setSize();
    m_cloudControls->addWidget(size);

    auto* lighting = new QCheckBox(tr("Shade"));
    lighting->setToolTip(tr("Eye-dome lighting: brings out shape by darkening depth edges"));
    lighting->setChecked(true);
    connect(lighting, &QCheckBox::toggled, m_cloud, &CloudView::setLighting);
    m_cloudControls->addWidget(lighting);

    const auto addButton = [&](const QString& text, const QString& tip, void (CloudView::*action)()) {
        auto* tool = new QToolButton;
        tool->setText(text);
        tool->setToolTip(tip);
        connect(tool, &QToolButton::clicked, m_cloud, action);
        m_cloudControls->addWidget(tool);
    };
    addButton(tr("Fit"), tr("Show the whole cloud (F)"), &CloudView::fit);
    addButton(tr("Top"), tr("Look straight down (T)"), &CloudView::lookDown);
}

void Views::showFrame(const Frame& frame)
{
    m_cloud->showFrame(frame);
    m_range->showFrame(frame);
    // Another point may now lie under the cursor.
    if (m_hovered && frame.imageIsNew && !frame.request.continuous)
        m_session.worker().requestPick(*m_hovered);
}

void Views::showControls(const Frame& frame)
{
    m_cloudControls->show(viewChannelsOf(frame.channels), frame.viewLegend);
    m_rangeControls->show(frame.channels, frame.imageLegend);
    m_differenceLimit->setVisible(frame.bands > 1);
    m_layer->setVisible(frame.plan.model.layers > 1);
    m_layer->setMaximum(frame.plan.model.layers);
    recolour();
}

void Views::recolour()
{
    const Colouring difference = differenceColouring(m_differenceLimit->value());
    m_cloud->setColouring(m_cloudControls->colouring());
    m_range->setColouring(m_rangeControls->colouring(), difference);
    if (m_session.frame())
        m_axes->show(*m_session.frame(), m_rangeControls->colouring(), difference);
}

void Views::hover(const std::optional<PickRequest>& place)
{
    m_hovered = place;
    if (place)
        m_session.worker().requestPick(*place);
    else
        showPick({});
}

void Views::showPick(const std::optional<Pick>& pick)
{
    m_cloud->showPick(m_hovered ? pick : std::nullopt, m_hovered && m_session.frame()
                                                           ? emptyPixelText(*m_session.frame(), *m_hovered)
                                                           : QString());
    m_range->showPick(m_hovered ? pick : std::nullopt);
}

void Views::describeLook(FigureOptions& figure) const
{
    const QRectF& part = m_range->visible();
    figure.camera = m_cloud->camera();
    figure.isFlat = !m_cloud->hasLighting();
    figure.viewColours = m_cloudControls->choice();
    figure.imageColours = m_rangeControls->choice();
    figure.differenceLimitM = m_differenceLimit->value();
    figure.imagePart = {part.x(), part.y(), part.width(), part.height()};
}

} // namespace rangeloom
