#include "tests/window/WindowDriver.h"

#include "tests/support/Suites.h"
#include "ui/Text.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QMimeData>
#include <QOffscreenSurface>
#include <QTest>

namespace rangeloom::test {
namespace {

void sendMouse(QWidget* widget, QEvent::Type type, const QPointF& at, Qt::MouseButtons held)
{
    QMouseEvent event(type, at, widget->mapToGlobal(at),
                      type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, held, {});
    QApplication::sendEvent(widget, &event);
}

} // namespace

Answerer::Answerer(QMessageBox::StandardButton button)
{
    QObject::connect(&m_timer, &QTimer::timeout, [this, button] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            ++m_questions;
            box->button(button)->click();
        }
    });
    m_timer.start(5);
}

WindowDriver::WindowDriver() : window({.backend = backendUnderTest()})
{
    window.session().show(sceneDocument({Scene::Street, 50'000}));
    window.resize(1200, 740);
    window.show();
    settle();
}

const Frame& WindowDriver::settle()
{
    Session& session = window.session();
    const auto settled = [&] {
        return session.isCurrent() && session.tasks().isIdle() && session.request().viewport.width > 0;
    };
    if (!QTest::qWaitFor(settled, 300'000))
        fail("the window hangs: {}", window.banner().text().toStdString());
    return session.frame().value();
}

void WindowDriver::type(const QString& name, const QString& text)
{
    auto* box = find<QDoubleSpinBox>(name);
    box->selectAll();
    QTest::keyClicks(box, text);
    QTest::keyClick(box, Qt::Key_Return);
}

void WindowDriver::choose(const QString& name, const QString& item)
{
    auto* box = find<QComboBox>(name);
    if (box->findText(item) < 0)
        fail("{} does not offer {}", name.toStdString(), item.toStdString());
    box->setCurrentText(item);
    emit box->activated(box->currentIndex());
}

void WindowDriver::click(const QString& name)
{
    find<QAbstractButton>(name)->click();
}

void WindowDriver::trigger(const QString& menuText)
{
    for (QAction* action : window.findChildren<QAction*>()) {
        if (action->text().remove('&').startsWith(menuText))
            return action->trigger();
    }
    fail("no menu holds {}", menuText.toStdString());
}

void WindowDriver::drop(const Path& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qtPath(path))});
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QApplication::sendEvent(&window, &release);
}

void WindowDriver::hover(QWidget* widget, const QPointF& at)
{
    sendMouse(widget, QEvent::MouseMove, at, {});
}

void WindowDriver::drag(QWidget* widget, const QPointF& from, const QPointF& to)
{
    sendMouse(widget, QEvent::MouseButtonPress, from, Qt::LeftButton);
    sendMouse(widget, QEvent::MouseMove, to, Qt::LeftButton);
    sendMouse(widget, QEvent::MouseButtonRelease, to, {});
}

SharedArray<Texel> readBack(const Picture& picture)
{
    QOffscreenSurface surface;
    surface.create();
    QOpenGLContext context;
    context.setShareContext(QOpenGLContext::globalShareContext());
    if (!context.create() || !context.makeCurrent(&surface))
        fail("there is no context to read with");
    QOpenGLExtraFunctions& gl = *context.extraFunctions();
    SharedArray<Texel> texels(std::int64_t(picture.width) * picture.height);
    gl.glBindBuffer(GL_COPY_READ_BUFFER, picture.buffer);
    const auto* mapped = static_cast<const Texel*>(
        gl.glMapBufferRange(GL_COPY_READ_BUFFER, 0, texels.bytes(), GL_MAP_READ_BIT));
    if (!mapped)
        fail("the buffer cannot be mapped");
    std::copy_n(mapped, texels.size(), texels.data());
    gl.glUnmapBuffer(GL_COPY_READ_BUFFER);
    gl.glFinish();
    return texels;
}

bool showsRanges(const SharedArray<Texel>& texels, const HostImage& image)
{
    return std::equal(texels.begin(), texels.end(), image.range.begin(), image.range.end(),
                      [](const Texel& texel, float range) { return texel.range == range; });
}

} // namespace rangeloom::test
