#include "ui/Theme.h"

#include <QApplication>
#include <QFont>
#include <QPalette>
#include <QStyleFactory>

namespace rangeloom::theme {

void apply(QApplication& application)
{
    QApplication::setStyle(QStyleFactory::create("Fusion"));
    QPalette palette(raised, window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, dimText.darker(150));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::ToolTipBase, raised);
    palette.setColor(QPalette::PlaceholderText, dimText);
    palette.setColor(QPalette::Highlight, accent.darker(125));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    QApplication::setPalette(palette);
    QFont font = QApplication::font();
    font.setPointSizeF(std::min(font.pointSizeF(), 9.0)); // the panels must fit a screen 768 pixels high
    QApplication::setFont(font);
    application.setStyleSheet(
        QString("QDockWidget::title { background: %1; padding: 4px 8px; }"
                "QMainWindow::separator, QSplitter::handle { background: %2; width: 3px; height: 3px; }"
                "QToolBar { border: none; border-bottom: 1px solid %2; padding: 0 4px; spacing: 2px; }"
                "QToolBar QToolButton { border: none; border-radius: 3px; padding: 3px 8px; }"
                "QToolBar QToolButton:hover { background: %1; }"
                "QToolBar QToolButton:checked { background: %5; color: white; }"
                "QToolBar QToolButton::menu-indicator { image: none; }"
                "QTabBar::tab { padding: 4px 6px; border: none; color: %6; }"
                "QTabBar::tab:selected { background: %1; color: %3; }"
                "QRadioButton::indicator:unchecked { width: 11px; height: 11px; border: 1px solid %4; "
                "border-radius: 6px; background: %2; }"
                "QRadioButton::indicator:checked { width: 7px; height: 7px; border: 3px solid %5; "
                "border-radius: 6px; background: white; }"
                "QStatusBar::item { border: none; }"
                "QCheckBox::indicator:unchecked, QTreeView::indicator:unchecked { border: 1px solid %4; "
                "border-radius: 2px; background: %2; }"
                "QToolTip { background: %1; color: %3; border: 1px solid %2; padding: 3px; }")
            .arg(raised.name(), base.name(), text.name(), dimText.darker(150).name(),
                 accent.darker(125).name(), dimText.name()));
}

} // namespace rangeloom::theme
