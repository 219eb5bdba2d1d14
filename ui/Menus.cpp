#include "ui/Menus.h"

#include "io/calibration/Calibration.h"
#include "io/clouds/CloudFormats.h"
#include "io/images/ImageFormats.h"
#include "ui/dialogs/BatchDialog.h"
#include "ui/dialogs/BenchDialog.h"
#include "ui/dialogs/Choosers.h"
#include "ui/panels/Timeline.h"
#include "ui/view/Views.h"

#include <QApplication>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>

namespace rangeloom {
namespace {

QString cloudFilter()
{
    return nameFilter(Menus::tr("Point clouds"), cloudFormats());
}

QStringList mapFilters()
{
    QStringList filters;
    for (const FileFormat& format : losslessCloudFormats())
        filters << nameFilter(qt(format.description), {format});
    return filters;
}

constexpr const char* mouseHelp = R"(<table cellspacing="5">
<tr><th align="left" colspan="2">3D view</th></tr>
<tr><td>Drag</td><td>Orbit</td></tr>
<tr><td>Right, middle or Shift drag</td><td>Pan</td></tr>
<tr><td>Wheel</td><td>Zoom to the cursor</td></tr>
<tr><td>Double click</td><td>Orbit about that point</td></tr>
<tr><td>Drag the sensor's centre or arrows</td><td>Move it</td></tr>
<tr><td>Drag its ring</td><td>Turn it (Shift: pitch, Ctrl: roll)</td></tr>
<tr><th align="left" colspan="2">Range image</th></tr>
<tr><td>Wheel, drag</td><td>Zoom, pan</td></tr>
<tr><td>Double click</td><td>Show all of it</td></tr>
</table>)";

bool always(const Document&)
{
    return true;
}

bool plays(const Document& document)
{
    return document.sequence && document.sequence->size() > 1;
}

bool hasScans(const Document& document)
{
    return !document.scene;
}

bool isSimulated(const Document& document)
{
    return document.sequence && document.sequence->isSimulated;
}

} // namespace

Menus::Menus(const Parts& parts, const QList<QDockWidget*>& docks) : QObject(&parts.window), m_parts(parts)
{
    addFileMenu();
    addViewMenu(docks);
    addSequenceMenu();
    addToolsAndHelp();
}

QAction* Menus::add(QMenu* menu, const QString& text, const QKeySequence& keys,
                    const std::function<void()>& action)
{
    QAction* item = menu->addAction(text);
    item->setShortcut(keys);
    connect(item, &QAction::triggered, this, action);
    return item;
}

void Menus::addWhen(const Applies& applies, QMenu* menu, const QString& text, const QKeySequence& keys,
                    const std::function<void()>& action)
{
    QAction* item = add(menu, text, keys, action);
    item->setEnabled(false);
    connect(&m_parts.session, &Session::documentShown, item,
            [=](const Frame& frame) { item->setEnabled(applies(*frame.request.document)); });
}

void Menus::addFileMenu()
{
    QWidget* window = &m_parts.window;
    QMenu* menu = m_parts.window.menuBar()->addMenu(tr("&File"));
    add(menu, tr("&Open a cloud or a recording…"), QKeySequence::Open, [this] { openCloud(); });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& name : Opener::recentPaths())
            add(recent, QString(name).replace("&", "&&"), {},
                [this, name] { m_parts.opener.openPath(pathOf(name)); });
        recent->setEnabled(!recent->isEmpty());
    });
    addReadingMenu(menu);
    menu->addSeparator();
    addWhen(always, menu, tr("&Export the range image…"), tr("Ctrl+E"), [this] { exportImage(); });
    addWhen(always, menu, tr("Export a &folder of scans…"), tr("Ctrl+Shift+E"), [this] { exportFolder(); });
    addWhen(always, menu, tr("Save a &screenshot…"), tr("Ctrl+P"), [=, this] {
        const QImage image = window->grab().toImage();
        if (const auto choice =
                chooseSave(window, tr("Save a screenshot"), {tr("Picture (*.png)")}, "screenshot"))
            m_parts.saver.saveScreenshot(choice->path, image);
    });
    menu->addSeparator();
    add(menu, tr("&Load a sensor model…"), {}, [this] { openSensor(); });
    addWhen(always, menu, tr("Save the sensor &model…"), {}, [=, this] {
        if (const auto choice =
                chooseSave(window, tr("Save the sensor model"), {tr("Sensor model (*.json)")}, "sensor"))
            m_parts.saver.saveSensor(choice->path);
    });
    menu->addSeparator();
    add(menu, tr("&Quit"), tr("Ctrl+Q"), [=] { window->close(); });
}

void Menus::addViewMenu(const QList<QDockWidget*>& docks)
{
    Views* views = &m_parts.views;
    QMenu* menu = m_parts.window.menuBar()->addMenu(tr("&View"));
    add(menu, tr("&Fit the cloud"), Qt::Key_F, [=] { views->cloud()->fit(); });
    add(menu, tr("&Top view"), Qt::Key_T, [=] { views->cloud()->lookDown(); });
    add(menu, tr("Back to the &sensor"), Qt::Key_S, [=] { views->cloud()->lookAtSensor(); });
    add(menu, tr("The &whole range image"), Qt::Key_W, [=] { views->range()->showAll(); });
    menu->addSeparator();
    for (QDockWidget* dock : docks)
        menu->addAction(dock->toggleViewAction());
    add(menu, tr("&Reset the layout"), {}, [this] { emit layoutResetChosen(); });
}

void Menus::addSequenceMenu()
{
    QWidget* window = &m_parts.window;
    Opener* opener = &m_parts.opener;
    Saver* saver = &m_parts.saver;
    Timeline* timeline = &m_parts.timeline;
    QMenu* menu = m_parts.window.menuBar()->addMenu(tr("&Sequence"));
    add(menu, tr("&Open a sequence…"), tr("Ctrl+Shift+O"), [=] {
        if (const Path folder = chooseFolder(window, tr("Open a folder of scans")); !folder.empty())
            opener->openPath(folder);
    });
    add(menu, tr("Simulate a &drive"), tr("Ctrl+D"), [=] { opener->open({.drive = DriveSpec()}); });
    addWhen(hasScans, menu, tr("&Compare with a map file…"), {}, [=] {
        if (const Path map = chooseFile(window, tr("Open a map"), cloudFilter()); !map.empty())
            opener->reopen([&](Source& source) { source.map = map; });
    });
    menu->addSeparator();
    addWhen(plays, menu, tr("&Play or pause"), Qt::Key_Space, [=] { timeline->togglePlaying(); });
    addWhen(plays, menu, tr("&Next scan"), Qt::Key_Period, [=] { timeline->step(1); });
    addWhen(plays, menu, tr("The scan &before"), Qt::Key_Comma, [=] { timeline->step(-1); });
    menu->addSeparator();
    PoseEditor* poses = &m_parts.poses;
    addWhen(&Document::comparesScans, menu, tr("&Snap to the map"), Qt::Key_M, [=] { poses->snap(); });
    addWhen(&Document::comparesScans, menu, tr("&Undo the last pose"), QKeySequence::Undo,
            [=] { poses->undo(); });
    addWhen(&Document::comparesScans, menu, tr("&Redo it"), tr("Ctrl+Shift+Z"), [=] { poses->redo(); });
    addWhen(&Document::comparesScans, menu, tr("Save the pos&es…"), QKeySequence::Save,
            [this] { savePoses(); });
    menu->addSeparator();
    addWhen(&Document::mapIsOfScans, menu, tr("Save the &map…"), {}, [=] {
        if (const auto choice = chooseSave(window, tr("Save the map"), mapFilters(), "map"))
            saver->saveMap(choice->path);
    });
    addWhen(isSimulated, menu, tr("Save the drive in the &KITTI layout…"), {}, [=] {
        if (const Path folder = chooseFolder(window, tr("Choose an empty folder")); !folder.empty())
            saver->saveDrive(folder);
    });
}

void Menus::addToolsAndHelp()
{
    QWidget* window = &m_parts.window;
    Session* session = &m_parts.session;
    QMenu* tools = m_parts.window.menuBar()->addMenu(tr("&Tools"));
    add(tools, tr("Run &continuously, or stop"), tr("Ctrl+R"),
        [=] { session->set(&LiveRequest::continuous, !session->request().continuous); });
    addWhen(always, tools, tr("&Benchmark…"), tr("Ctrl+B"), [=] {
        session->set(&LiveRequest::continuous, false);
        const Document& document = *session->request().document;
        const bool isScan = !document.sequence && document.map.cloud.size > 0 &&
                            document.map.cloud.size <= limits::sweepPoints;
        (new BenchDialog(window, isScan ? std::optional(document.map.cloud) : std::nullopt))->show();
    });
    add(tools, tr("C&ancel the work in the background"), Qt::Key_Escape, [=] { session->cancel(); });

    QMenu* help = m_parts.window.menuBar()->addMenu(tr("&Help"));
    add(help, tr("The &mouse"), QKeySequence::HelpContents,
        [=] { QMessageBox::about(window, tr("The mouse"), mouseHelp); });
    add(help, tr("&About Rangeloom"), {}, [=] {
        QMessageBox::about(
            window, tr("About Rangeloom"),
            tr("Rangeloom %1 turns point clouds into range images.\nMIT licence. Built with Qt %2.")
                .arg(QApplication::applicationVersion(), qVersion()));
    });
}

void Menus::openCloud()
{
    std::vector<FileFormat> formats = cloudFormats();
    std::ranges::copy(recordingFormats(), std::back_inserter(formats));
    if (const Path path = chooseFile(&m_parts.window, tr("Open a cloud or a recording"),
                                     nameFilter(tr("Clouds and recordings"), formats));
        !path.empty())
        m_parts.opener.openPath(path);
}

void Menus::openSensor()
{
    if (const Path path = chooseFile(&m_parts.window, tr("Load a sensor model"),
                                     nameFilter(tr("Sensor models and calibration files"), sensorFormats()));
        !path.empty())
        m_parts.opener.openSensor(path);
}

void Menus::saveCleaning(CleanOutput output)
{
    if (const Path folder = chooseFolder(&m_parts.window, tr("Save the cleaned map in")); !folder.empty())
        m_parts.saver.saveCleaning(folder, output);
}

void Menus::savePoses(const std::function<void()>& then)
{
    if (const auto choice = chooseSave(&m_parts.window, tr("Save the poses"),
                                       {tr("Poses (*.txt)"), tr("Poses (*.csv)")}, "aligned"))
        m_parts.poses.save(choice->path, then);
}

QString Menus::suggestedName() const
{
    const LiveRequest& request = m_parts.session.request();
    const Document& document = *request.document;
    const QString name = document.sequence ? qt(document.sequence->scanNames[request.scan])
                                           : qtPath(Path(document.name).stem());
    return QString(name).replace('.', '_').replace(' ', '_') + "_range";
}

void Menus::exportImage()
{
    // A format that can hold a picture is offered twice.
    QList<bool> isPicture;
    QStringList filters;
    for (const ImageFormat& format : imageFormatTable()) {
        isPicture << false;
        filters << nameFilter(format.description, {{format.extension}});
        if (format.holds == ImageFormat::RangeOrPicture) {
            isPicture << true;
            filters << nameFilter(tr("Picture in the colours shown"), {{format.extension}});
        }
    }
    const auto choice = chooseSave(&m_parts.window, tr("Export the range image"), filters, suggestedName());
    if (!choice)
        return;
    ExportOptions options{.channel = m_parts.session.frame()->imageLegend.channel};
    const ImageFormat* format = findImageFormat(extensionOf(choice->path));
    if (format && format->holds == ImageFormat::RangeOrPicture) {
        const ColourControls& controls = *m_parts.views.rangeControls();
        if (!isPicture.value(choice->filter)) {
            options.channel = "range";
        } else {
            options.colormap = controls.colouring().colormap;
            options.limits =
                controls.limitsAreAutomatic() ? std::nullopt : std::optional(controls.colouring().limits);
        }
    }
    m_parts.saver.exportImage(choice->path, options);
}

void Menus::exportFolder()
{
    const Frame frame = *m_parts.session.frame();
    const std::vector<Path>& inputs = frame.request.document->inputs;
    ImageOptions shown = frame.request.options;
    if (frame.request.document->sequence) // there the pose is a place in the map, not in each scan
        shown.pose.reset();
    if (const auto choice = askForBatch(
            &m_parts.window, inputs.empty() ? Path() : std::filesystem::absolute(inputs[0]).parent_path(),
            shown, frame.channels))
        m_parts.saver.exportFolder(choice->input, choice->output, choice->options,
                                   {m_parts.opener.last().options.reading.binFloats});
}

} // namespace rangeloom
