#include "ui/panels/SourcePanel.h"

#include <QCheckBox>
#include <QFormLayout>

namespace rangeloom {
namespace {

constexpr int scenes = int(settings::scene.names.size());
constexpr int copyItem = int(settings::backend.names.size());

} // namespace

SourcePanel::SourcePanel()
    : m_form(makeForm(this, tr("Cloud"))), m_source(comboBox(settings::scene)),
      m_backend(comboBox(settings::backend)),
      m_points(new SliderBox(settings::points, 1e3, 2e9, SliderBox::Logarithmic)),
      m_seed(spinBox(settings::seed)), m_continuous(new QCheckBox(tr("Run continuously")))
{
    m_points->box()->setGroupSeparatorShown(true);
    m_points->box()->setToolTip(tr("How many points to generate"));
    m_points->box()->setStepType(QDoubleSpinBox::AdaptiveDecimalStepType);
    m_points->box()->setFixedWidth(fontMetrics().horizontalAdvance("2,000,000,000") + 26);
    m_backend->addItem(tr("cuda, with a copy"));
    m_continuous->setObjectName("continuous");
    m_continuous->setToolTip(tr("Repeat the whole pipeline every frame, to measure it"));
    m_form->addRow(m_source);
    m_form->addRow(settings::points.label, m_points);
    m_form->addRow(settings::seed.label, m_seed);
    m_form->addRow(settings::backend.label, m_backend);
    m_form->addRow(m_continuous);

    connect(m_source, &QComboBox::activated, this, &SourcePanel::chooseScene);
    connect(m_points, &SliderBox::edited, this, &SourcePanel::chooseScene);
    connect(m_seed, &QDoubleSpinBox::valueChanged, this, &SourcePanel::chooseScene);
    connect(m_backend, &QComboBox::activated, this, [this](int item) {
        emit backendChosen(item == copyItem ? BackendChoice::Cuda : BackendChoice(item), item == copyItem);
    });
    connect(m_continuous, &QCheckBox::clicked, this, &SourcePanel::continuousChosen);
}

void SourcePanel::show(const LiveRequest& request)
{
    const std::optional<SceneSpec>& scene = request.document->scene;
    std::vector<std::string> sources(scenes);
    for (int i = 0; i < scenes; ++i)
        sources[i] = sceneDocument({Scene(i)})->name;
    if (!scene)
        sources.push_back(printable(request.document->name));
    showItems(m_source, sources, sources[scene ? size_t(scene->scene) : scenes]);
    for (QWidget* row : std::initializer_list<QWidget*>{m_points, m_seed}) {
        row->setVisible(scene.has_value());
        m_form->labelForField(row)->setVisible(scene.has_value());
    }
    if (scene) {
        m_points->showValue(double(scene->points));
        showValue(m_seed, double(scene->seed));
    }
    m_backend->setCurrentIndex(
        request.forceCopy && request.backend != BackendChoice::Cpu ? copyItem : int(request.backend));
    m_continuous->setChecked(request.continuous);
}

void SourcePanel::chooseScene()
{
    if (m_source->currentIndex() < scenes)
        emit sceneChosen({Scene(m_source->currentIndex()), std::int64_t(m_points->box()->value()),
                          std::uint64_t(m_seed->value())});
}

} // namespace rangeloom
