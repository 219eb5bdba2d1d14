#include "ui/Startup.h"

#include "core/Error.h"
#include "ui/Theme.h"

#include <QIcon>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

static void loadResources()
{
    Q_INIT_RESOURCE(resources); // only works outside a namespace
}

namespace rangeloom {
namespace {

constexpr const char* rendererProperty = "glRenderer";
constexpr const char* commandsStillWork = "the commands, such as 'rangeloom project', need none";

// Qt aborts when it cannot reach the display.
void exitOnFatal(QtMsgType type, const QMessageLogContext&, const QString&)
{
    if (type != QtFatalMsg)
        return;
    fmt::print(
        stderr,
        "rangeloom: the display cannot be opened (is DISPLAY right, and qt6-qpa-plugins installed?); {}\n",
        commandsStillWork);
    std::_Exit(1);
}

QString probeRenderer()
{
    QOffscreenSurface surface;
    surface.create();
    QOpenGLContext context;
    if (!context.create() || !context.makeCurrent(&surface) || context.isOpenGLES() ||
        context.format().version() < qMakePair(3, 3))
        fail("the window needs OpenGL 3.3, which this display lacks (Mesa's libgl1-mesa-dri provides it); {}",
             commandsStillWork);
    return reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
}

} // namespace

std::unique_ptr<QApplication> startApplication()
{
    const QByteArray platform = qgetenv("QT_QPA_PLATFORM");
    if (platform.startsWith("offscreen") || platform.startsWith("minimal") ||
        (platform.isEmpty() && qEnvironmentVariableIsEmpty("DISPLAY") &&
         qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")))
        fail("the window needs a display, and there is none; {}", commandsStillWork);

    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setSwapInterval(0); // waiting for the display would hold up input, and hide the frame rate
    QSurfaceFormat::setDefaultFormat(format);
    QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    QApplication::setOrganizationName("rangeloom");
    QApplication::setApplicationName("rangeloom");
    QApplication::setApplicationVersion(RANGELOOM_VERSION);
    QApplication::setDesktopFileName("rangeloom");

    static char name[] = "rangeloom";
    static char* argv[] = {name, nullptr};
    static int argc = 1;
    const QtMessageHandler usual = qInstallMessageHandler(exitOnFatal);
    auto application = std::make_unique<QApplication>(argc, argv);
    const QString renderer = probeRenderer();
    qInstallMessageHandler(usual);
    application->setProperty(rendererProperty, renderer);
    QLocale::setDefault(
        QLocale(QLocale::English, QLocale::UnitedStates)); // numbers read as the commands print them
    loadResources();
    QApplication::setWindowIcon(QIcon(":/assets/icon.png"));
    theme::apply(*application);
    return application;
}

std::unique_ptr<QGuiApplication> startWithoutDisplay()
{
    static char name[] = "rangeloom", option[] = "-platform", platform[] = "offscreen";
    static char* argv[] = {name, option, platform, nullptr};
    static int argc = 3;
    for (const char* ofDesktop : {"DISPLAY", "QT_QPA_PLATFORMTHEME"}) // the plugin would reach for them
        qunsetenv(ofDesktop);
    const QtMessageHandler usual =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString&) {
            if (type == QtFatalMsg) {
                fmt::print(stderr,
                           "rangeloom: drawing text needs Qt's plugin \"offscreen\", from qt6-qpa-plugins\n");
                std::_Exit(1);
            }
        });
    auto application = std::make_unique<QGuiApplication>(argc, argv);
    qInstallMessageHandler(usual);
    return application;
}

QString glRenderer()
{
    return qApp->property(rendererProperty).toString();
}

} // namespace rangeloom
