// The real window, worked through its controls.
#pragma once

#include "core/HostImage.h"
#include "ui/MainWindow.h"
#include "ui/panels/Messages.h"
#include "ui/view/Views.h"

#include <QFileDialog>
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
    static void drag(QWidget* widget, const QPointF& from, const QPointF& to)
    {
        dragAlong(widget, {from, to});
    }
    static void dragAlong(QWidget* widget, const QList<QPointF>& path, Qt::KeyboardModifiers keys = {});

    // These wait for the window to settle.
    const Frame& open(const Source& source, const std::optional<ImageOptions>& image = {});
    const Frame& clickAt(QWidget* widget, const QPointF& at);
    const Frame& clickOn(const glm::dvec3& point); // in the 3D view
    const Frame& press(const QKeySequence& keys);  // on whatever has the focus
    const Frame& lookFrom(const OrbitCamera& camera);

    // Where RANGELOOM_SCREENSHOTS names a folder, keeps a picture of the screen there, to be looked at.
    void keepScreenshot(const std::string& name);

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

// For as long as it lives, it answers each dialog that comes up with the next of its steps. One too many is
// cancelled.
class DialogScript {
public:
    using Step = std::function<void(QDialog&)>;

    DialogScript(std::initializer_list<Step> steps);
    bool isDone() const { return m_next == m_steps.size(); }

    static Step pressing(QMessageBox::StandardButton button);
    static Step naming(const Path& path, const QString& startOfFilter = {}); // in a file dialog

private:
    QTimer m_timer;
    std::vector<Step> m_steps;
    size_t m_next = 0;
};

// What an OpenGL buffer holds, read through a context of its own.
SharedArray<Texel> readBack(const Picture& picture, int bands = 1);
std::int64_t countOf(const SharedArray<Texel>& texels, std::uint32_t colour);
// Whether the texels show this image's ranges, bit for bit.
bool showsRanges(const SharedArray<Texel>& texels, const HostImage& image);

} // namespace rangeloom::test
