// The real window, worked through its controls.
#pragma once

#include "ui/MainWindow.h"
#include "ui/panels/Messages.h"
#include "ui/view/Views.h"

#include <QMessageBox>
#include <QOpenGLContext>

namespace rangeloom::test {

class WindowDriver {
public:
    // Opens on a small street, with the backend under test.
    WindowDriver();

    // Waits until the frame asked for is shown and no task runs. Throws if that never comes.
    const Frame& settle();
    // Controls are named by their setting or their text. These do not wait.
    void type(const QString& name, const QString& text);
    void choose(const QString& name, const QString& item);
    void click(const QString& name);
    void trigger(const QString& menuText);
    void drop(const Path& path);
    static void hover(QWidget* widget, const QPointF& at);
    static void drag(QWidget* widget, const QPointF& from, const QPointF& to);

    template <class Widget>
    Widget* find(const QString& name)
    {
        auto* widget = window.findChild<Widget*>(name);
        if (!widget)
            fail("the window has no control named {}", name.toStdString());
        return widget;
    }

    MainWindow window;
};

// For as long as it lives, it presses one button of every message box.
class Answerer {
public:
    explicit Answerer(QMessageBox::StandardButton button);
    int questions() const { return m_questions; }

private:
    QTimer m_timer;
    int m_questions = 0;
};

// What an OpenGL buffer holds, read through a context of its own.
SharedArray<Texel> readBack(const Picture& picture);
// Whether the texels show this image's ranges, bit for bit.
bool showsRanges(const SharedArray<Texel>& texels, const HostImage& image);

} // namespace rangeloom::test
