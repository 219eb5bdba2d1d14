// The strip above a view: its channel, its colour map, and automatic or set limits.
#pragma once

#include "ui/view/PictureWidget.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QHBoxLayout;

namespace rangeloom {

class ColourControls : public QWidget {
    Q_OBJECT
public:
    explicit ColourControls(const QString& name);

    void show(const std::vector<std::string>& channels, const Legend& legend);
    void setColormap(Colormap colormap);
    void setLimits(const ColourLimits& limits);

    ColourChoice choice() const;
    Colouring colouring() const { return m_legend.colouring(choice()); }

    // For a view's own controls, at the right.
    void addWidget(QWidget* widget);

signals:
    void channelChosen(const std::string& channel);
    void colouringChanged();

private:
    bool limitsAreAutomatic() const;
    void enableLimits();

    QHBoxLayout* m_row;
    QComboBox *m_channel, *m_colormap;
    QCheckBox* m_automatic;
    QDoubleSpinBox *m_low, *m_high;
    std::vector<std::string> m_channels;
    Legend m_legend;
};

} // namespace rangeloom
