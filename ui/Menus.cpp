#include "ui/Menus.h"

#include "io/calibration/Calibration.h"
#include "io/clouds/CloudFormats.h"
#include "ui/dialogs/BenchDialog.h"
#include "ui/dialogs/Choosers.h"
#include "ui/panels/Timeline.h"
#include "ui/view/Views.h"

#include <QApplication>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>
#include <QToolButton>

namespace rangeloom {
namespace {

QString cloudFilter()
{
    return nameFilter(Menus::tr("Point clouds"), cloudFormats());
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
<tr><th align="left" colspan="2">Either</th></tr>
<tr><td>Click</td><td>Pin a point's read-out, or use the tool</td></tr>
<tr><td>Drag, with the tool Select</td><td>Select (Shift: add, Ctrl: take away)</td></tr>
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
    addEditMenu();
    addViewMenu(docks);
    addSequenceMenu();
    addToolsMenu();
    addHelpMenu();
    addToolBar();
}

QAction* Menus::add(QMenu* menu, const QString& text, const QKeySequence& keys,
                    const std::function<void()>& action)
{
    QAction* item = menu->addAction(text);
    item->setShortcut(keys);
    connect(item, &QAction::triggered, this, action);
    return item;
}

QAction* Menus::addWhen(const Applies& applies, QMenu* menu, const QString& text, const QKeySequence& keys,
                        const std::function<void()>& action)
{
    QAction* item = add(menu, text, keys, action);
    item->setEnabled(false);
    connect(&m_parts.session, &Session::documentShown, item,
            [=](const Frame& frame) { item->setEnabled(applies(*frame.request.document)); });
    return item;
}

void Menus::whenEdited(const std::function<void()>& show)
{
    connect(&m_parts.editor, &Editor::changed, this, show);
    connect(&m_parts.tools, &Tools::changed, this, show);
    connect(&m_parts.session, &Session::readoutsDue, this, show);
    show();
}

QAction* Menus::addWhile(const std::function<bool()>& applies, QMenu* menu, const QString& text,
                         const QKeySequence& keys, const std::function<void()>& action)
{
    QAction* item = add(menu, text, keys, action);
    whenEdited([=] { item->setEnabled(applies()); });
    return item;
}

void Menus::addFileMenu()
{
    QWidget* window = &m_parts.window;
    Exports* exports = &m_parts.exports;
    QMenu* menu = m_parts.window.menuBar()->addMenu(tr("&File"));
    m_open = add(menu, tr("&Open a cloud or a recording…"), QKeySequence::Open, [this] { openCloud(); });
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
    m_exports << addWhen(always, menu, tr("Export a fi&gure…"), tr("Ctrl+G"),
                         [=] { exports->exportFigure(); })
              << addWhen(always, menu, tr("&Export the range image…"), tr("Ctrl+E"),
                         [=] { exports->exportImage(); })
              << addWhen(always, menu, tr("Export an image of e&very scan…"), tr("Ctrl+Shift+E"),
                         [=] { exports->exportFolder(); });
    addWhen(always, menu, tr("Save a &screenshot…"), tr("Ctrl+P"), [=] { exports->saveScreenshot(); });
    menu->addSeparator();
    add(menu, tr("&Load a sensor model…"), {}, [this] { openSensor(); });
    addWhen(always, menu, tr("Save the sensor &model…"), {}, [=] { exports->saveSensor(); });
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
    addWhen(always, menu, tr("&Copy the view as options"), tr("Ctrl+Shift+C"),
            [this] { m_parts.exports.copyView(); });
    menu->addSeparator();
    for (QDockWidget* dock : docks)
        menu->addAction(dock->toggleViewAction());
    add(menu, tr("&Reset the layout"), {}, [this] { emit layoutResetChosen(); });
}

void Menus::addSequenceMenu()
{
    QWidget* window = &m_parts.window;
    Opener* opener = &m_parts.opener;
    Exports* exports = &m_parts.exports;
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
    addWhen(&Document::comparesScans, menu, tr("Save the pos&es…"), QKeySequence::Save,
            [=] { exports->savePoses(); });
    menu->addSeparator();
    addWhen(&Document::mapIsOfScans, menu, tr("Save the &map…"), {}, [=] { exports->saveMap(); });
    addWhen(isSimulated, menu, tr("Save the drive in the &KITTI layout…"), {}, [=] { exports->saveDrive(); });
}

void Menus::addToolsMenu()
{
    QWidget* window = &m_parts.window;
    Session* session = &m_parts.session;
    Tools* tools = &m_parts.tools;
    QMenu* menu = m_parts.window.menuBar()->addMenu(tr("&Tools"));
    const auto addTool = [&](Tool tool, const QString& text, Qt::Key key, const QString& tip) {
        QAction* item = addWhen(always, menu, text, key,
                                [=] { tools->choose(tools->chosen() == tool ? Tool::None : tool); });
        item->setCheckable(true);
        item->setToolTip(QString("%1 (%2)").arg(tip, QKeySequence(key).toString()));
        whenEdited([=] { item->setChecked(tools->chosen() == tool); });
        m_tools << item;
        return item;
    };
    addTool(Tool::Measure, tr("&Measure"), Qt::Key_D, tr("The distance between two points"));
    addTool(Tool::Select, tr("&Select"), Qt::Key_L,
            tr("Points in a rectangle or a lasso, to hide, keep or save"));
    QAction* clip = addTool(Tool::Clip, tr("C&lip"), Qt::Key_C, tr("Show only a slab or a box"));
    QAction* correct = addTool(Tool::Correct, tr("C&orrect"), Qt::Key_K,
                               tr("Put objects back that the cleaning removed, or remove more"));
    whenEdited([=] {
        clip->setIconText(session->request().edits.clip ? tr("Clip: on") : tr("Clip"));
        correct->setVisible(session->request().cleaned != nullptr);
    });
    menu->addSeparator();
    add(menu, tr("Run &continuously, or stop"), tr("Ctrl+R"),
        [=] { session->set(&LiveRequest::continuous, !session->request().continuous); });
    addWhen(always, menu, tr("&Benchmark…"), tr("Ctrl+B"), [=] {
        session->set(&LiveRequest::continuous, false);
        const Document& document = *session->request().document;
        const bool isScan = !document.sequence && document.map.cloud.size > 0 &&
                            document.map.cloud.size <= limits::sweepPoints;
        (new BenchDialog(window, isScan ? std::optional(document.map.cloud) : std::nullopt))->show();
    });
    add(menu, tr("C&ancel the work in the background, or the tool"), Qt::Key_Escape, [=, this] {
        const bool isBusy = !session->tasks().isIdle() || !m_parts.editor.isOn(session->request().document);
        isBusy ? session->cancel() : tools->stepBack();
    });
}

void Menus::addToolBar()
{
    QToolBar* bar = m_parts.window.addToolBar(tr("Tool bar"));
    bar->setObjectName("Tool bar");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    m_open->setIconText(tr("Open…"));
    m_open->setToolTip(
        tr("Open a cloud or a recording (Ctrl+O), or drop a file or a sequence's folder on the window"));
    bar->addAction(m_open);
    auto* exportButton = new QToolButton;
    exportButton->setText(tr("Export ▾"));
    exportButton->setPopupMode(QToolButton::InstantPopup);
    exportButton->setMenu(new QMenu(exportButton));
    exportButton->menu()->addActions(m_exports);
    bar->addWidget(exportButton);
    bar->addSeparator();
    bar->addActions(m_tools);
    const QList<QAction*> ofHistory{bar->addSeparator(),
                                    bar->addAction(tr("Undo"), m_undo, &QAction::trigger),
                                    bar->addAction(tr("Redo"), m_redo, &QAction::trigger)};
    whenEdited([=, this] {
        for (QAction* each : ofHistory)
            each->setVisible(m_parts.editor.history().count() > 0);
        for (const auto& [onBar, inMenu] :
             {std::pair(ofHistory[1], m_undo), std::pair(ofHistory[2], m_redo)}) {
            onBar->setEnabled(inMenu->isEnabled());
            onBar->setToolTip(inMenu->toolTip());
        }
    });
}

void Menus::addHelpMenu()
{
    QWidget* window = &m_parts.window;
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

void Menus::openPredictions()
{
    const DocumentPtr& document = m_parts.session.request().document;
    const Path path =
        document && document->sequence
            ? chooseFolder(&m_parts.window, tr("The folder with a predicted .label for each scan"))
            : chooseFile(&m_parts.window, tr("Predictions"), tr("SemanticKITTI labels (*.label)"));
    if (!path.empty())
        m_parts.opener.relabel([&](Source& source) { source.predictions = path; });
}

} // namespace rangeloom
