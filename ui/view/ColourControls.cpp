#include "ui/view/ColourControls.h"

#include "ui/Widgets.h"

#include <QCheckBox>
#include <QHBoxLayout>

namespace rangeloom {

ColourControls::ColourControls(const QString& name)
    : m_row(new QHBoxLayout(this)), m_channel(comboBox(name + " channel", tr("What the colours show"))),
      m_colormap(comboBox(settings::colormap)), m_automatic(new QCheckBox(tr("Auto"))),
      m_low(spinBox({"low", "", "", "The value at the low end of the colour map", -1e19, 1e19, 0, 2})),
      m_high(spinBox({"high", "", "", "The value at the high end of the colour map", -1e19, 1e19, 1, 2}))
{
    setObjectName(name);
    QLabel* title = plainLabel(name);
    title->setStyleSheet("font-weight: bold");
    title->setMinimumWidth(42);
    m_channel->setMinimumContentsLength(14);
    m_channel->setMinimumWidth(90); // it gives way in a narrow window
    m_colormap->setToolTip(tr("The colour map"));
    m_automatic->setToolTip(tr("Spread the colours over where the values are"));
    m_automatic->setChecked(true);
    m_row->setContentsMargins(8, 3, 8, 3);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{title, m_channel, m_colormap, m_automatic, m_low, m_high})
        m_row->addWidget(widget);
    m_row->addStretch(1);
    for (QDoubleSpinBox* box : {m_low, m_high}) {
        box->setStepType(QDoubleSpinBox::AdaptiveDecimalStepType);
        connect(box, &QDoubleSpinBox::valueChanged, this, &ColourControls::colouringChanged);
    }
    connect(m_channel, &QComboBox::activated, this, [this](int index) {
        m_automatic->setChecked(true);
        emit channelChosen(m_channels.at(index));
    });
    connect(m_colormap, &QComboBox::currentIndexChanged, this, &ColourControls::colouringChanged);
    connect(m_automatic, &QCheckBox::toggled, this, [this] {
        enableLimits();
        emit colouringChanged();
    });
    enableLimits();
}

void ColourControls::show(const std::vector<std::string>& channels, const Legend& legend)
{
    if (channels != m_channels || legend.channel != m_legend.channel)
        showItems(m_channel, m_channels = channels, legend.channel);
    m_legend = legend;
    enableLimits();
    if (limitsAreAutomatic()) {
        showValue(m_low, colouring().scale.limits().low);
        showValue(m_high, colouring().scale.limits().high);
    }
}

void ColourControls::setColormap(Colormap colormap)
{
    m_colormap->setCurrentIndex(int(colormap));
}

void ColourControls::setLimits(const ColourLimits& limits)
{
    showValue(m_low, limits.low);
    showValue(m_high, limits.high);
    m_automatic->setChecked(false);
}

ColourChoice ColourControls::choice() const
{
    return {Colormap(m_colormap->currentIndex()),
            limitsAreAutomatic() ? std::nullopt
                                 : std::optional(ColourLimits{m_low->value(), m_high->value()})};
}

bool ColourControls::limitsAreAutomatic() const
{
    return m_automatic->isChecked();
}

void ColourControls::addWidget(QWidget* widget)
{
    m_row->addWidget(widget);
}

void ColourControls::enableLimits()
{
    m_colormap->setEnabled(!m_legend.ownColours);
    m_automatic->setEnabled(!m_legend.ownColours);
    for (QDoubleSpinBox* box : {m_low, m_high})
        box->setVisible(!m_legend.ownColours && !limitsAreAutomatic());
}

} // namespace rangeloom
