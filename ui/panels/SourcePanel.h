// Chooses what is shown, and where it is computed.
#pragma once

#include "ui/Widgets.h"
#include "ui/frame/Frame.h"

class QCheckBox;

namespace rl {

class SourcePanel : public QWidget {
    Q_OBJECT
public:
    SourcePanel();

    void show(const LiveRequest& request);

signals:
    void sceneChosen(const rl::SceneSpec& scene);
    void openChosen();
    void backendChosen(rl::BackendChoice backend, bool forceCopy);
    void continuousChosen(bool continuous);

private:
    void chooseScene();

    QFormLayout* m_form;
    QComboBox *m_source, *m_backend;
    SliderBox* m_points;
    QDoubleSpinBox* m_seed;
    QCheckBox* m_continuous;
};

} // namespace rl
