#include "ui/panels/ImagePanel.h"

#include "ui/KeepView.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QPushButton>

namespace rangeloom {
namespace {

constexpr const char *fittedItem = "fitted to the data", *fileItem = "from a file…";

QHBoxLayout* pairOf(QWidget* first, const QString& between, QWidget* second)
{
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(first, 1);
    row->addWidget(dimLabel(between));
    row->addWidget(second, 1);
    return row;
}

} // namespace

ImagePanel::ImagePanel()
    : m_sensor(comboBox("ImageOptions::sensor", tr("A known sensor or data set, or a saved sensor model"))),
      m_rows(comboBox(settings::rows)), m_outside(comboBox(settings::outside)),
      m_width(new SliderBox(settings::width, 16, 8192, SliderBox::Logarithmic)),
      m_height(new SliderBox(settings::height, 4, 2048, SliderBox::Logarithmic)),
      m_fovUp(new SliderBox(settings::fovUp, -90, 90, SliderBox::Linear)),
      m_fovDown(new SliderBox(settings::fovDown, -90, 90, SliderBox::Linear)),
      m_fovLeft(spinBox(settings::fovLeft)), m_fovRight(spinBox(settings::fovRight)),
      m_minRange(spinBox(settings::minRange)), m_maxRange(spinBox(settings::maxRange)),
      m_layers(spinBox(settings::layers)), m_lossless(new QCheckBox(tr("Lossless"))), m_reason(wrappedLabel())
{
    QPushButton* fit =
        button(tr("Fit to the data"), tr("Forget these settings, and fit them so that no point is outside"));
    m_sensor->setMaxVisibleItems(20);
    m_maxRange->setSpecialValueText(tr("no limit"));
    m_maxRange->setSingleStep(5);
    m_minRange->setSingleStep(0.5);
    m_lossless->setObjectName("ImageOptions::lossless");
    m_lossless->setToolTip(settings::losslessHelp);
    QFormLayout* form = makeForm(this, tr("Range image"));
    form->addRow(tr("Sensor"), m_sensor);
    form->addRow(settings::rows.label, m_rows);
    form->addRow(settings::width.label, m_width);
    form->addRow(settings::height.label, m_height);
    form->addRow(settings::fovUp.label, m_fovUp);
    form->addRow(settings::fovDown.label, m_fovDown);
    form->addRow(tr("Sides"), pairOf(m_fovLeft, tr("to"), m_fovRight));
    form->addRow(tr("Range"), pairOf(m_minRange, tr("to"), m_maxRange));
    form->addRow(settings::outside.label, m_outside);
    form->addRow(settings::layers.label, pairOf(m_layers, {}, m_lossless));
    form->addRow(m_reason);
    form->addRow(fit);

    connect(m_sensor, &QComboBox::activated, this, &ImagePanel::chooseSensor);
    connect(fit, &QPushButton::clicked, this, [this] { chooseSensor(0); });
    connect(m_rows, &QComboBox::activated, this, [this](int rows) {
        emit edited([=](ImageOptions& o) {
            o.rows = Rows(rows);
            o.height.reset(), o.fovUpDeg.reset(), o.fovDownDeg.reset();
            o.width.reset(), o.fovLeftDeg.reset(), o.fovRightDeg.reset();
            if (o.rows == Rows::Beams && o.sensor && o.sensor->beams.empty())
                o.sensor.reset();
        });
    });
    connect(m_outside, &QComboBox::activated, this,
            [this](int outside) { emit edited([=](ImageOptions& o) { o.outside = Outside(outside); }); });
    connectColumns();
    connect(m_height, &SliderBox::edited, this, [this](double px) {
        editKeepingSize([=](ImageOptions& o) { o.height = int(px); }, RowChange::ToEven);
    });
    constexpr double leastSpanDeg = 0.1;
    connect(m_fovUp, &SliderBox::edited, this, [this](double degrees) {
        editKeepingSize(
            [=, this](ImageOptions& o) {
                o.fovUpDeg = std::max(degrees, o.fovDownDeg.value_or(m_model.fovDownDeg) + leastSpanDeg);
            },
            RowChange::ToEven);
    });
    connect(m_fovDown, &SliderBox::edited, this, [this](double degrees) {
        editKeepingSize(
            [=, this](ImageOptions& o) {
                o.fovDownDeg = std::min(degrees, o.fovUpDeg.value_or(m_model.fovUpDeg) - leastSpanDeg);
            },
            RowChange::ToEven);
    });
    connect(m_minRange, &QDoubleSpinBox::valueChanged, this, [this](double m) {
        editKeepingSize([=](ImageOptions& o) { o.minRangeM = m; }, RowChange::None);
    });
    connect(m_maxRange, &QDoubleSpinBox::valueChanged, this, [this](double m) {
        editKeepingSize([=](ImageOptions& o) { o.maxRangeM = m > 0 ? m : INFINITY; }, RowChange::None);
    });
}

void ImagePanel::connectColumns()
{
    connect(m_width, &SliderBox::edited, this, [this](double px) {
        editKeepingSize([=, this](ImageOptions& o) { keepEdges(o, m_model), o.width = int(px); },
                        RowChange::None);
    });
    for (const auto& [box, edge] : {std::pair(m_fovLeft, &ImageOptions::fovLeftDeg),
                                    std::pair(m_fovRight, &ImageOptions::fovRightDeg)}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, edge = edge](double degrees) {
            editKeepingSize([=, this](ImageOptions& o) { keepEdges(o, m_model), o.*edge = degrees; },
                            RowChange::None);
        });
    }
    connect(m_layers, &QDoubleSpinBox::valueChanged, this,
            [this](double layers) { emit edited([=](ImageOptions& o) { o.layers = int(layers); }); });
    connect(m_lossless, &QCheckBox::clicked, this, [this](bool lossless) {
        emit edited([=](ImageOptions& o) { o.lossless = lossless, o.layers.reset(); });
    });
}

void ImagePanel::editKeepingSize(const Edit& edit, RowChange change)
{
    const bool makesRowsEven = change == RowChange::ToEven;
    emit edited([&](ImageOptions& options) {
        if (makesRowsEven && options.rows == Rows::Beams)
            options.rows = Rows::Auto;
        if ((makesRowsEven || m_model.beams.empty()) && options.rows != Rows::Beams && !options.sensor) {
            options.height = options.height.value_or(m_model.height);
            keepColumns(options, m_model);
        }
        if (makesRowsEven && !options.pose)
            options.pose = m_foundPose;
        edit(options);
    });
}

void ImagePanel::chooseSensor(int item)
{
    const std::string name = m_sensor->itemText(item).toStdString();
    const std::vector<std::string> presets = SensorModel::presetNames();
    if (name == fileItem)
        emit sensorFileChosen();
    else if (item == 0)
        emit edited([](ImageOptions& o) { o = {.pose = o.pose}; });
    else if (size_t(item) <= presets.size())
        emit edited([&](ImageOptions& o) { o = {.sensor = SensorModel::preset(name), .pose = o.pose}; });
}

void ImagePanel::show(const Frame& frame)
{
    const ImageOptions& options = frame.request.options;
    m_model = frame.plan.model;
    const bool wasFound = frame.plan.movesSensor() && frame.plan.poseSource != PoseSource::Camera &&
                          !frame.request.document->sequence;
    m_foundPose = wasFound ? std::optional(frame.plan.pose) : std::nullopt;
    std::vector<std::string> sensors = SensorModel::presetNames();
    const std::string chosen = options.sensor ? nameOf(*options.sensor) : fittedItem;
    if (options.sensor && std::find(sensors.begin(), sensors.end(), chosen) == sensors.end())
        sensors.push_back(chosen);
    sensors.insert(sensors.begin(), fittedItem);
    sensors.emplace_back(fileItem);
    showItems(m_sensor, sensors, chosen);
    m_rows->setCurrentIndex(int(options.rows));
    m_outside->setCurrentIndex(int(m_model.outside));
    m_width->showValue(m_model.width);
    m_height->showValue(m_model.height);
    m_fovUp->showValue(m_model.fovUpDeg);
    m_fovDown->showValue(m_model.fovDownDeg);
    showValue(m_fovLeft, m_model.fovLeftDeg);
    showValue(m_fovRight, m_model.fovRightDeg);
    showValue(m_layers, m_model.layers);
    m_lossless->setChecked(options.lossless);
    showValue(m_minRange, m_model.minRangeM);
    showValue(m_maxRange, std::isinf(m_model.maxRangeM) ? 0 : m_model.maxRangeM);
    const QString reason = qt(frame.plan.rowsReason);
    m_reason->setText(reason.left(1).toUpper() + reason.mid(1) + ".");
}

} // namespace rangeloom
