// The menu Edit: undoing, and what can be done with a read-out or a selection.
#include "ui/Menus.h"

#include <QMainWindow>
#include <QMenuBar>

namespace rangeloom {

void Menus::addEditMenu()
{
    Editor* editor = &m_parts.editor;
    Tools* tools = &m_parts.tools;
    Exports* exports = &m_parts.exports;
    const QUndoStack* history = &editor->history();
    QMenu* menu = m_parts.window.menuBar()->addMenu(tr("&Edit"));
    m_undo =
        addWhile([=] { return history->canUndo(); }, menu, {}, QKeySequence::Undo, [=] { editor->undo(); });
    m_redo =
        addWhile([=] { return history->canRedo(); }, menu, {}, tr("Ctrl+Shift+Z"), [=] { editor->redo(); });
    whenEdited([=, this] {
        m_undo->setText(tr("&Undo %1").arg(history->undoText()));
        m_redo->setText(tr("&Redo %1").arg(history->redoText()));
    });
    menu->addSeparator();
    addWhile([=] { return tools->hasReadout(); }, menu, tr("&Copy the read-out"), QKeySequence::Copy,
             [=] { tools->copyReadout(); });
    menu->addSeparator();
    const auto hasSelection = [=] { return !tools->selection().empty(); };
    const auto hasHidden = [=] { return editor->edits().hidesPoints(); };
    addWhile(hasSelection, menu, tr("&Hide the selection"), Qt::Key_H, [=] { tools->hideSelection(); });
    addWhile(hasSelection, menu, tr("&Keep only the selection"), tr("Shift+H"),
             [=] { tools->keepOnlySelection(); });
    addWhile(hasHidden, menu, tr("Show &all points"), tr("Ctrl+H"), [=] { tools->showAll(); });
    addWhile(hasSelection, menu, tr("&Save the selection…"), {},
             [=] { exports->savePoints(ChosenPoints::Selected); });
    addWhile(hasHidden, menu, tr("Save the &points that are not hidden…"), {},
             [=] { exports->savePoints(ChosenPoints::NotHidden); });
}

} // namespace rangeloom
