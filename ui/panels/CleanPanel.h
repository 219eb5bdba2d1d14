// Removes what moved from a sequence's map, and says how it went.
#pragma once

#include "ui/Widgets.h"
#include "ui/frame/Frame.h"

class QCheckBox;

namespace rangeloom {

class CleanPanel : public QWidget {
    Q_OBJECT
public:
    CleanPanel();

    void show(const LiveRequest& request);

signals:
    void runChosen(const rangeloom::CleanThresholds& thresholds);
    void hideChosen(bool hide);
    void outputChosen(rangeloom::CleanOutput output);
    void saveChosen();

private:
    QPushButton* m_save;
    QCheckBox* m_hide;
    QLabel* m_result;
};

} // namespace rangeloom
