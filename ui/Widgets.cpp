#include "ui/Widgets.h"

#include <QAbstractItemView>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QScrollArea>
#include <QSlider>

#include <cmath>

namespace rangeloom {
namespace {

constexpr int sliderSteps = 1000;

class NumberBox : public QDoubleSpinBox {
public:
    // Qt would make room for the longest number in the range.
    QSize sizeHint() const override { return {minimumWidth(), QDoubleSpinBox::sizeHint().height()}; }
    QSize minimumSizeHint() const override { return sizeHint(); }

    QValidator::State validate(QString& text, int& cursor) const override
    {
        QString meant = withDecimalPoint(text);
        if (meant == text)
            return QDoubleSpinBox::validate(text, cursor);
        // With too many decimals, it may yet become a number such as 1,200.5.
        return std::max(QDoubleSpinBox::validate(meant, cursor), QValidator::Intermediate);
    }

    double valueFromText(const QString& text) const override
    {
        return QDoubleSpinBox::valueFromText(withDecimalPoint(text));
    }
    void fixup(QString& text) const override { QDoubleSpinBox::fixup(text = withDecimalPoint(text)); }

private:
    // Qt would drop the comma of 0,5 as one between thousands, and read 5.
    QString withDecimalPoint(QString text) const
    {
        return decimals() > 0 && text.count(',') == 1 && !text.contains('.') ? text.replace(',', '.') : text;
    }
};

} // namespace

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* dimLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* wrappedLabel()
{
    QLabel* label = dimLabel();
    label->setWordWrap(true);
    label->setMinimumWidth(60); // one long word must not widen the panel
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QPushButton* button(const QString& text, const QString& tip, const std::function<void()>& pressed)
{
    auto* result = new QPushButton(text);
    result->setObjectName(text);
    result->setToolTip(tip);
    if (pressed)
        QObject::connect(result, &QPushButton::clicked, pressed);
    return result;
}

QWidget* sideBySide(std::initializer_list<QWidget*> widgets)
{
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QWidget* widget : widgets) {
        if (qobject_cast<QPushButton*>(widget)) // the style would make each 80 pixels wide
            widget->setMinimumWidth(
                widget->fontMetrics().horizontalAdvance(widget->property("text").toString()) + 12);
        layout->addWidget(widget, 1);
    }
    return row;
}

bool ask(QDialog& dialog, const QString& title, const QString& question, QWidget* answer)
{
    dialog.setWindowTitle(title);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(plainLabel(question));
    layout->addWidget(answer);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return dialog.exec() == QDialog::Accepted;
}

QFormLayout* makeForm(QWidget* parent, const QString& heading)
{
    auto* form = new QFormLayout(parent);
    form->setContentsMargins(8, 6, 8, 4);
    form->setVerticalSpacing(4);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    if (!heading.isEmpty()) {
        QLabel* title = plainLabel(heading);
        title->setStyleSheet("font-weight: bold");
        form->addRow(title);
    }
    return form;
}

QDoubleSpinBox* spinBox(const Setting& setting)
{
    auto* box = new NumberBox;
    box->setObjectName(setting.name);
    box->setToolTip(setting.help);
    box->setDecimals(setting.decimals);
    box->setRange(setting.min, setting.max);
    box->setValue(setting.initial);
    const QString unit = setting.unit;
    box->setSuffix(unit.isEmpty() || unit == "°" ? unit : " " + unit);
    box->setSingleStep(setting.decimals == 0 ? 1 : 0.1);
    box->setKeyboardTracking(false);
    box->setAccelerated(true);
    box->setAlignment(Qt::AlignRight);
    box->setMinimumWidth(box->fontMetrics().horizontalAdvance("-000.00 m") + 22);

    return box;
}

void showValue(QDoubleSpinBox* box, double value)
{
    const QSignalBlocker quiet(box);
    if (std::abs(box->value() - value) > 0.5 * std::pow(10, -box->decimals()))
        box->setValue(value);
}

QComboBox* comboBox(const QString& name, const QString& tip)
{
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setToolTip(tip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    return box;
}

void showItems(QComboBox* box, const std::vector<std::string>& items, const std::string& current)
{
    QStringList wanted, held;
    for (const std::string& item : items)
        wanted << qt(item);
    for (int i = 0; i < box->count(); ++i)
        held << box->itemText(i);
    if (wanted != held) {
        box->clear();
        box->addItems(wanted);
        box->view()->setMinimumWidth(std::min(400, box->view()->sizeHintForColumn(0) + 30));
    }
    box->setCurrentIndex(box->findText(qt(current), Qt::MatchFixedString));
}

SliderBox::SliderBox(const Setting& setting, double from, double to, Scale scale)
    : m_from(from), m_to(to), m_scale(scale), m_slider(new QSlider(Qt::Horizontal)), m_box(spinBox(setting))
{
    m_slider->setObjectName(QString(setting.name) + " slider");
    m_slider->setToolTip(setting.help);
    m_slider->setRange(0, sliderSteps);
    m_slider->setSingleStep(sliderSteps / 100);
    m_slider->setPageStep(sliderSteps / 10);
    m_box->setFixedWidth(m_box->minimumWidth());
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_slider, 1);
    row->addWidget(m_box);
    placeSlider();
    connect(m_slider, &QSlider::valueChanged, this, [this](int position) {
        rangeloom::showValue(m_box, valueAt(position));
        emit edited(m_box->value());
    });
    connect(m_box, &QDoubleSpinBox::valueChanged, this, [this](double value) {
        placeSlider();
        emit edited(value);
    });
}

void SliderBox::showValue(double value)
{
    const double before = m_box->value();
    rangeloom::showValue(m_box, value);
    if (m_box->value() != before && !m_slider->isSliderDown())
        placeSlider();
}

double SliderBox::valueAt(int position) const
{
    const double share = double(position) / sliderSteps;
    if (m_scale == Linear)
        return std::round(10 * (m_from + share * (m_to - m_from))) / 10;
    const double value = m_from * std::pow(m_to / m_from, share);
    const double step = std::max(1.0, std::pow(10, std::floor(std::log10(value)) - 1)); // two digits
    return std::round(value / step) * step;
}

void SliderBox::placeSlider()
{
    const double value = std::clamp(m_box->value(), m_from, m_to);
    const double share = m_scale == Linear ? (value - m_from) / (m_to - m_from)
                                           : std::log(value / m_from) / std::log(m_to / m_from);
    const QSignalBlocker quiet(m_slider);
    m_slider->setValue(int(std::lround(share * sliderSteps)));
}

QWidget* scrolling(QWidget* content)
{
    auto* scroll = new QScrollArea;
    scroll->setWidget(content);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setMinimumWidth(std::max(240, content->minimumSizeHint().width() + 16));
    return scroll;
}

} // namespace rangeloom
