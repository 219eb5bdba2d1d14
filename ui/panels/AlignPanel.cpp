#include "ui/panels/AlignPanel.h"

#include "ui/panels/ScoreStrip.h"

#include <QFormLayout>
#include <QPushButton>

namespace rangeloom {

AlignPanel::AlignPanel(PoseEditor& editor)
    : m_editor(editor), m_scores(wrappedLabel()),
      m_worst(button(tr("Worst"), tr("Go to the scan that agrees least"))),
      m_save(
          button(tr("Save poses…"), tr("In the layout and frame of the file that they came from (Ctrl+S)")))
{
    QPushButton* snap = button(tr("Snap to the map"), tr("Fit this scan's pose to the map (M)"));
    QFormLayout* form = makeForm(this);
    for (const auto& buttons : {QList{snap, m_worst}, QList{m_save}}) {
        auto* row = new QHBoxLayout;
        for (QPushButton* each : buttons)
            row->addWidget(each, each == snap);
        form->addRow(row);
    }
    form->addRow(m_scores);
    connect(snap, &QPushButton::clicked, &editor, &PoseEditor::snap);
    connect(m_worst, &QPushButton::clicked, &editor, &PoseEditor::showWorst);
    connect(m_save, &QPushButton::clicked, this, &AlignPanel::saveChosen);
}

void AlignPanel::show(const LiveRequest& request)
{
    const PoseScores& scores = m_editor.scores();
    const auto& sequence = request.document->sequence;
    const bool isScored = sequence && std::ssize(scores.scans) == sequence->size();
    m_worst->setEnabled(isScored);
    QStringList lines;
    if (isScored)
        lines << tr("This scan: %1.").arg(scoreText(scores.scans[request.scan], sequence->scanNames));
    if (const std::optional<double> medianM = scores.medianM())
        lines << qtFormat("All scans: a median of {:.3f} m.", *medianM);
    if (m_editor.hasUnsavedPoses())
        lines << tr("The changed poses are not saved.");
    m_scores->setText(lines.join('\n'));
}

} // namespace rangeloom
