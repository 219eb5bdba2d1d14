// How well a sequence's poses fit, and the buttons that mend them.
#pragma once

#include "ui/PoseEditor.h"
#include "ui/Widgets.h"

namespace rangeloom {

class AlignPanel : public QWidget {
    Q_OBJECT
public:
    explicit AlignPanel(PoseEditor& editor);

    void show(const LiveRequest& request);

signals:
    void saveChosen();

private:
    PoseEditor& m_editor;
    QLabel* m_scores;
    QPushButton *m_worst, *m_save;
};

} // namespace rangeloom
