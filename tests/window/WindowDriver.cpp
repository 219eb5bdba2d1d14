#include "tests/window/WindowDriver.h"

#include "app/Flags.h"
#include "tests/support/Suites.h"
#include "ui/Text.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QMimeData>
#include <QOffscreenSurface>
#include <QScreen>
#include <QTest>

namespace rangeloom::test {
namespace {

void sendMouse(QWidget* widget, QEvent::Type type, const QPointF& at, Qt::MouseButtons held,
               Qt::KeyboardModifiers keys = {})
{
    QMouseEvent event(type, at, widget->mapToGlobal(at),
                      type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, held, keys);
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

DialogScript::DialogScript(std::initializer_list<Step> steps) : m_steps(steps)
{
    QObject::connect(&m_timer, &QTimer::timeout, [this] {
        if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
            m_next++ < m_steps.size() ? m_steps[m_next - 1](*dialog) : dialog->reject();
    });
    m_timer.start(5);
}

DialogScript::Step DialogScript::pressing(QMessageBox::StandardButton button)
{
    return [button](QDialog& dialog) { dynamic_cast<QMessageBox&>(dialog).button(button)->click(); };
}

DialogScript::Step DialogScript::naming(const Path& path, const QString& startOfFilter)
{
    return [=](QDialog& dialog) {
        auto& files = dynamic_cast<QFileDialog&>(dialog);
        for (const QString& filter : files.nameFilters()) {
            if (!startOfFilter.isEmpty() && filter.startsWith(startOfFilter))
                files.selectNameFilter(filter);
        }
        files.findChild<QLineEdit*>("fileNameEdit")->setText(qtPath(path));
        dialog.accept();
    };
}

WindowDriver::WindowDriver() : window({.backend = backendUnderTest()}, flagFor)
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
    box->setFocus();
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

void WindowDriver::dragAlong(QWidget* widget, const QList<QPointF>& path, Qt::KeyboardModifiers keys)
{
    sendMouse(widget, QEvent::MouseButtonPress, path.front(), Qt::LeftButton, keys);
    for (const QPointF& at : path.mid(1))
        sendMouse(widget, QEvent::MouseMove, at, Qt::LeftButton, keys);
    sendMouse(widget, QEvent::MouseButtonRelease, path.back(), {}, keys);
}

const Frame& WindowDriver::open(const Source& source, const std::optional<ImageOptions>& image)
{
    window.opener().open(source, image);
    settle();
    QTest::qWait(20); // for the panels that come with it to take their room
    return settle();
}

const Frame& WindowDriver::clickAt(QWidget* widget, const QPointF& at)
{
    widget->setFocus();
    dragAlong(widget, {at});
    return settle();
}

const Frame& WindowDriver::clickOn(const glm::dvec3& point)
{
    settle();
    return clickAt(window.views().cloud(), window.views().cloud()->placeOf(point).value());
}

const Frame& WindowDriver::press(const QKeySequence& keys)
{
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        fail("the window does not get the keyboard");
    QTest::keySequence(window.focusWidget() ? window.focusWidget() : &window, keys);
    return settle();
}

const Frame& WindowDriver::lookFrom(const OrbitCamera& camera)
{
    window.views().cloud()->setCamera({camera});
    return settle();
}

void WindowDriver::keepScreenshot(const std::string& name)
{
    const Path folder = pathOf(qEnvironmentVariable("RANGELOOM_SCREENSHOTS"));
    if (folder.empty())
        return;
    window.move(0, 0);
    if (QWidget* dialog = QApplication::activeModalWidget())
        dialog->raise();
    settle();
    QTest::qWait(400);
    const QRect area = window.geometry();
    window.screen()
        ->grabWindow(0, area.x(), area.y(), area.width(), area.height())
        .save(qtPath(folder / (name + ".png")));
}

SharedArray<Texel> readBack(const Picture& picture, int bands)
{
    QOffscreenSurface surface;
    surface.create();
    QOpenGLContext context;
    context.setShareContext(QOpenGLContext::globalShareContext());
    if (!context.create() || !context.makeCurrent(&surface))
        fail("there is no context to read with");
    QOpenGLExtraFunctions& gl = *context.extraFunctions();
    SharedArray<Texel> texels(std::int64_t(picture.width) * picture.height * bands);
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

std::int64_t countOf(const SharedArray<Texel>& texels, std::uint32_t colour)
{
    return std::ranges::count_if(texels, [&](const Texel& texel) {
        return texel.range >= 0 && texel.value == (literalColour | colour);
    });
}

bool showsRanges(const SharedArray<Texel>& texels, const HostImage& image)
{
    return std::equal(texels.begin(), texels.end(), image.range.begin(), image.range.end(),
                      [](const Texel& texel, float range) { return texel.range == range; });
}

} // namespace rangeloom::test
