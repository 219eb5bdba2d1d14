#include "ui/tools/ToolDock.h"

#include "ui/Widgets.h"

#include <QMainWindow>
#include <QStackedWidget>

namespace rangeloom {

ToolDock::ToolDock(const ToolParts& parts, QMainWindow& window, QDockWidget& beneath)
    : m_tools(parts.tools), m_window(window), m_beneath(beneath), m_panels(new QStackedWidget)
{
    setObjectName("Tool");
    setFeatures(DockWidgetClosable);
    toggleViewAction()->setVisible(false);
    for (QWidget* panel :
         {makeMeasurePanel(parts), makeSelectPanel(parts), makeClipPanel(parts), makeCorrectPanel(parts)})
        m_panels->addWidget(scrolling(panel));
    setWidget(m_panels);
    window.addDockWidget(Qt::RightDockWidgetArea, this);
    window.tabifyDockWidget(&beneath, this);
    hide();
    connect(&m_tools, &Tools::changed, this, [this] {
        if (m_tools.chosen() != m_shown)
            showChosen();
    });
}

void ToolDock::showChosen()
{
    m_shown = m_tools.chosen();
    if (m_shown == Tool::None)
        return hide();
    const int place = int(m_shown) - 1;
    setWindowTitle(std::array{tr("Measure"), tr("Select"), tr("Clip"), tr("Correct")}[place]);
    m_panels->setCurrentIndex(place);
    if (isHidden() && !m_beneath.isHidden() && !m_beneath.isFloating()) // which may have been moved
        m_window.tabifyDockWidget(&m_beneath, this);
    show();
    raise();
}

void ToolDock::closeEvent(QCloseEvent* event)
{
    QDockWidget::closeEvent(event);
    m_tools.choose(Tool::None);
}

} // namespace rangeloom
