#include "app/Arguments.h"
#include "app/Console.h"
#include "app/Flags.h"
#include "ui/Flight.h"
#include "ui/MainWindow.h"
#include "ui/Startup.h"
#include "ui/panels/DevicePanel.h"
#include "ui/panels/TimingsPanel.h"
#include "ui/view/Views.h"

#include <QTimer>

namespace rangeloom {
namespace {

// How the window stood when it closed.
Json measurements(MainWindow& window)
{
    const std::optional<Frame>& frame = window.session().frame();
    Json json = frame ? toJson(frame->counts) : Json::object();
    if (frame) {
        json.update({{"width", frame->image.width},
                     {"height", frame->image.height},
                     {"view", {frame->view.width, frame->view.height}},
                     {"share_read", {{"image", frame->imageShareRead}, {"view", frame->viewShareRead}}},
                     {"path", screenPathName(frame->path)},
                     {"path_reason", frame->pathReason}});
    }
    json["frames_per_second"] = window.timings().framesPerSecond();
    constexpr std::array names{"load", "upload", "index", "project", "view", "transfer", "draw"};
    for (int row = 0; row < TimingsPanel::RowCount; ++row) {
        if (const auto ms = window.timings().ms(TimingsPanel::Row(row)))
            json["timings_ms"][names[row]] = *ms;
    }
    return json;
}

} // namespace

void runWindow(const Arguments& arguments)
{
    if (!arguments.inputs.empty() && !std::filesystem::exists(arguments.inputs[0]))
        throw FileError(arguments.inputs[0],
                        "there is no such file, folder or command; see rangeloom --help");
    if (arguments.backend == BackendChoice::Cuda)
        makeCudaBackend();
    const auto application = startApplication();
    LiveRequest first;
    first.backend = arguments.backend;
    first.forceCopy = arguments.noInterop;
    first.imageChannel = arguments.exported.channel;
    first.continuous = arguments.continuous;
    MainWindow window(first, flagFor);
    if (arguments.exported.colormap)
        window.views().rangeControls()->setColormap(*arguments.exported.colormap);
    if (arguments.exported.limits)
        window.views().rangeControls()->setLimits(*arguments.exported.limits);
    QObject::connect(&window.session(), &Session::failed,
                     [](const QString& message) { printNote(message.toStdString()); });
    if (arguments.scene)
        window.session().show(sceneDocument(*arguments.scene), arguments.image);
    else
        window.opener().open(sourceOf(arguments), arguments.image);
    std::optional<Flight> flight;
    if (arguments.flight)
        flight.emplace(*arguments.flight, window.session(), *window.views().cloud());
    window.show();

    QTimer interrupts;
    QObject::connect(&interrupts, &QTimer::timeout, [&, progress = consoleProgress()] {
        if (*progress.cancelled)
            QApplication::exit();
    });
    interrupts.start(200);
    QApplication::exec();
    if (arguments.json)
        printJson(measurements(window));
}

} // namespace rangeloom
