// Chooses what is shown, and where it is computed.
#pragma once

#include "ui/Widgets.h"
#include "ui/frame/Frame.h"

class QCheckBox;

namespace rangeloom {

class SourcePanel : public QWidget {
    Q_OBJECT
public:
    SourcePanel();

    void show(const LiveRequest& request);

signals:
    void sceneChosen(const rangeloom::SceneSpec& scene);
    void backendChosen(rangeloom::BackendChoice backend, bool forceCopy);
    void continuousChosen(bool continuous);

private:
    void chooseScene();

    QFormLayout* m_form;
    QComboBox *m_source, *m_backend;
    SliderBox* m_points;
    QDoubleSpinBox* m_seed;
    QCheckBox* m_continuous;
};

} // namespace rangeloom
