#include "ui/panels/CleanPanel.h"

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
    QPushButton* run = button(tr("Remove what moved"), tr("Compare every point with every scan in reach"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(run, 1);
    buttons->addWidget(m_save);
    m_hide->setObjectName("hide removed");
    form->addRow(buttons);
    form->addRow(m_hide);
    form->addRow(m_result);
    connect(run, &QPushButton::clicked, this, [=, this] {
        const CleanThresholds thresholds{margin->value(), reach->value(), vote->value()};
        emit runChosen(thresholds);
    });
    connect(m_hide, &QCheckBox::clicked, this, &CleanPanel::hideChosen);
    connect(m_save, &QPushButton::clicked, this, &CleanPanel::saveChosen);
}

void CleanPanel::show(const LiveRequest& request)
{
    const auto& cleaned = request.cleaned;
    m_save->setEnabled(cleaned != nullptr);
    m_hide->setEnabled(cleaned != nullptr);
    m_hide->setChecked(request.hideRemoved);
    if (!cleaned) {
        m_result->setText(tr("Removed points will show in red."));
    } else if (cleaned != m_shown.lock()) {
        const auto& score = cleaned->result.summary.score;
        m_result->setText(qtFormat("{} points removed, shown in red. Point at one to see its evidence.{}",
                                   countText(cleaned->result.summary.movingPoints),
                                   score ? "\nAgainst the true labels: " + score->text() : ""));
    }
    m_shown = cleaned;
}

} // namespace rangeloom
