// Small controls, built from the settings that the command line also uses.
#pragma once

#include "core/Settings.h"
#include "ui/Text.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>

class QDialog;
class QFormLayout;
class QPushButton;
class QSlider;

namespace rangeloom {

// Never reads its text as markup: that may come from a file.
QLabel* plainLabel(const QString& text = {});
QLabel* dimLabel(const QString& text = {});
QLabel* wrappedLabel();

QPushButton* button(const QString& text, const QString& tip, const std::function<void()>& pressed = {});

// In one row, each as wide as the others.
QWidget* sideBySide(std::initializer_list<QWidget*> widgets);

// True if the user accepts. The dialog takes over `answer`.
bool ask(QDialog& dialog, const QString& title, const QString& question, QWidget* answer);

// A form with a heading, where one is given.
QFormLayout* makeForm(QWidget* parent, const QString& heading = {});

// Signals a value only once it has been typed in full.
QDoubleSpinBox* spinBox(const Setting& setting);

// Without signalling, and without disturbing what is being typed if the value is the same.
void showValue(QDoubleSpinBox* box, double value);

// Its width does not follow its longest item.
QComboBox* comboBox(const QString& name, const QString& tip);
void showItems(QComboBox* box, const std::vector<std::string>& items, const std::string& current);

template <class Enum, size_t Count>
QComboBox* comboBox(const Choice<Enum, Count>& choice)
{
    QComboBox* box = comboBox(choice.name, choice.help);
    for (const char* name : choice.names)
        box->addItem(name);
    return box;
}

// A number with a slider beside it, over a useful part of its range.
class SliderBox : public QWidget {
    Q_OBJECT
public:
    enum Scale { Linear, Logarithmic };

    SliderBox(const Setting& setting, double from, double to, Scale scale);

    void showValue(double value);
    QDoubleSpinBox* box() const { return m_box; }

signals:
    void edited(double value);

private:
    double valueAt(int position) const;
    void placeSlider();

    double m_from, m_to;
    Scale m_scale;
    QSlider* m_slider;
    QDoubleSpinBox* m_box;
};

// A panel that scrolls up and down where it does not fit.
QWidget* scrolling(QWidget* content);

} // namespace rangeloom
