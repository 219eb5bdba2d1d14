#include "ui/panels/CleanPanel.h"

#include "pipeline/live/Corrections.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QPushButton>

namespace rangeloom {

CleanPanel::CleanPanel()
    : m_save(button(tr("Save…"), tr("Write static.pcd, dynamic.pcd and a .label for each scan"))),
      m_hide(new QCheckBox(tr("Hide the removed points"))), m_result(wrappedLabel())
{
    QFormLayout* form = makeForm(this);
    const auto add = [&](const Setting& setting) {
        QDoubleSpinBox* box = spinBox(setting);
        form->addRow(setting.label, box);
        return box;
    };
    QDoubleSpinBox *margin = add(settings::margin), *reach = add(settings::reach),
                   *vote = add(settings::vote);
    margin->setSingleStep(0.05);
    margin->setMinimum(0);
    margin->setValue(0);
    margin->setSpecialValueText(tr("auto"));
    QPushButton* run =
        button(tr("Remove what moved"), tr("Remove the objects that the rays of other scans went through"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(run, 1);
    buttons->addWidget(m_save);
    m_save->setObjectName("save cleaning");
    m_hide->setObjectName("hide removed");
    form->addRow(buttons);
    auto* withScans = new QCheckBox(tr("Save the cleaned scans too"));
    withScans->setObjectName("save scans");
    withScans->setToolTip(
        tr("Each scan without what moved, in its own frame and format, for running SLAM again"));
    form->addRow(m_hide);
    form->addRow(withScans);
    form->addRow(m_result);
    connect(run, &QPushButton::clicked, this, [=, this] {
        const CleanThresholds thresholds{margin->value() > 0 ? std::optional(margin->value()) : std::nullopt,
                                         reach->value(), vote->value()};
        emit runChosen(thresholds);
    });
    connect(m_hide, &QCheckBox::clicked, this, &CleanPanel::hideChosen);
    connect(withScans, &QCheckBox::toggled, this,
            [this](bool on) { emit outputChosen(on ? CleanOutput::MapAndScans : CleanOutput::Map); });
    connect(m_save, &QPushButton::clicked, this, &CleanPanel::saveChosen);
}

void CleanPanel::show(const LiveRequest& request)
{
    const auto& cleaned = request.cleaned;
    m_save->setEnabled(cleaned != nullptr);
    m_hide->setEnabled(cleaned != nullptr);
    m_hide->setChecked(request.hideRemoved);
    if (!cleaned) {
        m_result->setText(tr("Removed points will show in pink."));
        return;
    }
    const CleanSummary& summary = cleaned->result.summary;
    m_result->setText(
        qtFormat("{}{} points removed with a margin of {:.2f} m, shown in pink. Point at one to see its "
                 "evidence; the tool Correct overrules it.{}",
                 request.edits.corrections == Corrections() ? "" : "Before your corrections: ",
                 countText(summary.movingPoints), summary.marginM,
                 summary.score ? "\nAgainst the true labels: " + summary.score->text() : ""));
}

} // namespace rangeloom
