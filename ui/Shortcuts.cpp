#include "ui/Shortcuts.h"

#include <QAbstractSpinBox>
#include <QAction>
#include <QKeyEvent>
#include <QLineEdit>

namespace rangeloom {
namespace {

bool editsNumber(const QKeyEvent& key, const QLineEdit& text)
{
    if (key.matches(QKeySequence::Undo))
        return text.isModified() && text.isUndoAvailable();
    if (key.matches(QKeySequence::Copy))
        return text.hasSelectedText();
    return key.key() == Qt::Key_Period || key.key() == Qt::Key_Comma;
}

} // namespace

ShortcutsFirst::ShortcutsFirst(QWidget& window) : QObject(&window), m_window(window)
{
    for (QAbstractSpinBox* box : window.findChildren<QAbstractSpinBox*>()) {
        box->installEventFilter(this);
        connect(box, &QAbstractSpinBox::editingFinished, this,
                [box] { box->findChild<QLineEdit*>()->setModified(false); });
    }
}

bool ShortcutsFirst::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride)
        return false;
    const auto& key = dynamic_cast<const QKeyEvent&>(*event);
    const auto hasKey = [&](const QAction* action) {
        return action->isEnabled() && action->shortcut() == QKeySequence(key.keyCombination());
    };
    auto* box = qobject_cast<QAbstractSpinBox*>(watched);
    auto* text = box->findChild<QLineEdit*>();
    if (editsNumber(key, *text) || std::ranges::none_of(m_window.findChildren<QAction*>(), hasKey))
        return false;
    if (text->isModified()) // what was typed counts, as if Enter had been pressed
        box->interpretText();
    text->setModified(false);
    event->ignore();
    return true;
}

} // namespace rangeloom
