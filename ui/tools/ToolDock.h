// Shows the controls of the tool that is chosen, and nothing while none is. Closing it puts the tool away.
#pragma once

#include "ui/tools/ToolPanels.h"

#include <QDockWidget>

class QMainWindow;
class QStackedWidget;

namespace rangeloom {

class ToolDock : public QDockWidget {
public:
    // It takes the place of `beneath`, so that the views keep their size.
    ToolDock(const ToolParts& parts, QMainWindow& window, QDockWidget& beneath);

    void showChosen();

private:
    void closeEvent(QCloseEvent* event) override;

    Tools& m_tools;
    QMainWindow& m_window;
    QDockWidget& m_beneath;
    QStackedWidget* m_panels; // in the order of Tool, without None
    Tool m_shown = Tool::None;
};

} // namespace rangeloom
