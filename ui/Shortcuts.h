// A number field claims most keys for its own text, Ctrl+E and plain letters among them. This leaves it only
// those that edit a number, so that the window's shortcuts work wherever the focus is.
#pragma once

#include <QObject>

namespace rangeloom {

class ShortcutsFirst : public QObject {
public:
    explicit ShortcutsFirst(QWidget& window); // which owns it

private:
    bool eventFilter(QObject* watched, QEvent* event) override;

    QWidget& m_window;
};

} // namespace rangeloom
