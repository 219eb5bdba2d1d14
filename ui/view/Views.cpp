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

} // namespace

Views::Views(Session& session)
    : QSplitter(Qt::Vertical), m_session(session),
      m_differenceLimit(spinBox({"difference", "", "m",
                                 "The distance from the scan's surface at the ends of its colour map. Red: "
                                 "the map is nearer than the scan.",
                                 0.01, 1000, 1, 2})),
      m_layer(spinBox({"layer", "", "", "The layer that is shown: 1 has each pixel's nearest point", 1,
                       limits::layers, 1, 0}))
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
        constexpr double widestTallImage = 4; // times its height, in degrees
        const SensorModel& model = frame.plan.model;
        const bool isTall =
            frame.bands > 1 || model.spanDeg() < widestTallImage * (model.fovUpDeg - model.fovDownDeg);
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
    const auto setSize = [this](double px) {
        m_session.set(&LiveRequest::pointPx, int(std::lround(px * devicePixelRatioF())));
    };
    connect(size, &QDoubleSpinBox::valueChanged, this, setSize);
    setSize(size->value());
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
    std::vector<std::string> cloudChannels{heightChannel, "range", statusChannel};
    std::copy_if(frame.channels.begin(), frame.channels.end(), std::back_inserter(cloudChannels),
                 [](const std::string& name) {
                     return name != "range" && name != "x" && name != "y" && name != "z" && name != "normal";
                 });
    m_cloudControls->show(cloudChannels, frame.viewLegend);
    m_rangeControls->show(frame.channels, frame.imageLegend);
    m_differenceLimit->setVisible(frame.bands > 1);
    m_layer->setVisible(frame.plan.model.layers > 1);
    m_layer->setMaximum(frame.plan.model.layers);
    // Removed points are red, and so is the top of turbo.
    const bool cleaned = frame.request.cleaned != nullptr;
    if (!std::exchange(m_showsCleaning, cleaned) && cleaned &&
        m_cloudControls->colouring().colormap == Colormap::Turbo)
        m_cloudControls->setColormap(Colormap::Viridis);
    recolour();
}

void Views::recolour()
{
    const Colouring difference{Colormap::Diverging,
                               {-m_differenceLimit->value(), m_differenceLimit->value()}};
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
    m_cloud->showPick(m_hovered ? pick : std::nullopt);
    m_range->showPick(m_hovered ? pick : std::nullopt);
}

} // namespace rangeloom
