// The range image's sensor, size, view and range limits. It shows the values in use, given or fitted.
#pragma once

#include "ui/Widgets.h"
#include "ui/frame/Frame.h"

class QCheckBox;

namespace rangeloom {

class ImagePanel : public QWidget {
    Q_OBJECT
public:
    using Edit = std::function<void(ImageOptions&)>;

    ImagePanel();

    void show(const Frame& frame);

signals:
    void edited(const Edit& edit);
    void sensorFileChosen();

private:
    void chooseSensor(int item);

    void connectColumns();

    // An edit that leaves the size of an image of even rows as it is, so that one control moves one thing.
    enum class RowChange { None, ToEven };
    void editKeepingSize(const Edit& edit, RowChange change);

    QComboBox *m_sensor, *m_rows, *m_outside;
    SliderBox *m_width, *m_height, *m_fovUp, *m_fovDown;
    QDoubleSpinBox *m_fovLeft, *m_fovRight, *m_minRange, *m_maxRange, *m_layers;
    QCheckBox* m_lossless;
    QLabel* m_reason;
    SensorModel m_model;
    std::optional<Pose> m_foundPose; // of the sensor, if a sweep's rings showed it
};

} // namespace rangeloom
