#include "ui/MainWindow.h"

#include "ui/Menus.h"
#include "ui/Shortcuts.h"
#include "ui/dialogs/TopicDialog.h"
#include "ui/panels/AlignPanel.h"
#include "ui/panels/ClassPanel.h"
#include "ui/panels/CleanPanel.h"
#include "ui/panels/DevicePanel.h"
#include "ui/panels/ImagePanel.h"
#include "ui/panels/Messages.h"
#include "ui/panels/PosePanel.h"
#include "ui/panels/SourcePanel.h"
#include "ui/panels/Timeline.h"
#include "ui/panels/TimingsPanel.h"
#include "ui/tools/ToolDock.h"
#include "ui/view/Views.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QVBoxLayout>

namespace rangeloom {
namespace {

constexpr int layoutVersion = 2;

QWidget* column(std::initializer_list<QWidget*> widgets, QWidget* stretched)
{
    auto* result = new QWidget;
    auto* layout = new QVBoxLayout(result);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* widget : widgets)
        layout->addWidget(widget, widget == stretched);
    if (!stretched)
        layout->addStretch(1);
    return result;
}

} // namespace

MainWindow::MainWindow(const LiveRequest& first, const FlagFor& flagFor)
    : m_session(first),
      m_opener(m_session, [this](const auto& topics) { return askForCloudTopic(this, topics); }),
      m_views(new Views(m_session)),
      m_exports({*this, m_session, m_editor, m_opener, m_saver, m_poses, *m_views, flagFor}),
      m_banner(new Banner), m_status(new StatusBar), m_timeline(new Timeline)
{
    setWindowTitle("[*]Rangeloom");
    setAcceptDrops(true);
    setCentralWidget(column({m_banner, m_views, m_timeline}, m_views));
    setStatusBar(m_status);
    addControls();
    addInstruments();
    addCleaning();
    addAlignment();
    addClasses();
    addTools();
    m_menus = new Menus(
        {*this, m_session, m_opener, m_editor, m_tools, m_exports, m_poses, *m_views, *m_timeline}, m_docks);
    new ShortcutsFirst(*this);
    connectMessages();
    connectTimeline();
    restoreLayout();
    m_views->setFocus(); // or the first box would take the single-key shortcuts
    m_session.worker().start();
}

MainWindow::~MainWindow()
{
    delete m_toolDock;      // its panels refer to the tools
    delete centralWidget(); // the views refer to the session, and draw from its buffers
}

QDockWidget* MainWindow::addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title);
    dock->setWidget(content);
    addDockWidget(area, dock);
    m_docks << dock;
    return dock;
}

void MainWindow::addDocumentDock(const QString& title, QWidget* panel,
                                 const std::function<bool(const Document&)>& applies)
{
    QDockWidget* dock = addDock(title, panel, Qt::RightDockWidgetArea);
    tabifyDockWidget(m_deviceDock, dock);
    m_documentDocks << dock;
    connect(&m_session, &Session::documentShown, dock, [=](const Frame& frame) {
        dock->toggleViewAction()->setEnabled(applies(*frame.request.document));
        dock->setVisible(dock->toggleViewAction()->isEnabled());
        dock->raise();
    });
}

void MainWindow::addControls()
{
    auto* source = new SourcePanel;
    auto* image = new ImagePanel;
    auto* pose = new PosePanel;
    addDock(tr("Controls"), scrolling(column({source, image, pose}, nullptr)), Qt::LeftDockWidgetArea);
    connect(source, &SourcePanel::sceneChosen, &m_session, &Session::generate);
    connect(source, &SourcePanel::continuousChosen, this,
            [this](bool on) { m_session.set(&LiveRequest::continuous, on); });
    connect(source, &SourcePanel::backendChosen, this, [this](BackendChoice backend, bool forceCopy) {
        m_session.change(
            [=](LiveRequest& request) { request.backend = backend, request.forceCopy = forceCopy; });
    });
    connect(image, &ImagePanel::edited, this, [this](const ImagePanel::Edit& edit) {
        m_session.change([&](LiveRequest& request) { edit(request.options); });
    });
    connect(image, &ImagePanel::sensorFileChosen, this, [this] { m_menus->openSensor(); });
    connect(pose, &PosePanel::edited, &m_poses, &PoseEditor::moveSensor);
    connect(m_views->cloud(), &CloudView::sensorDragged, &m_poses, &PoseEditor::moveSensor);
    // A frame that is already outdated must not pull a control back from under the mouse.
    connect(&m_session, &Session::readoutsDue, this, [=, this](const Frame& frame) {
        source->show(m_session.request());
        ImageOptions asked = m_session.request().options;
        asked.pose = frame.request.options.pose; // which is not that panel's
        if (frame.request.options == asked)
            image->show(frame);
        if (frame.request.edits.poses == m_session.request().edits.poses)
            pose->show(m_session.request().options.pose.value_or(frame.plan.pose), m_poses.isSensorMoved());
    });
}

void MainWindow::addInstruments()
{
    auto* device = new DevicePanel;
    m_timings = new TimingsPanel;
    m_timingsDock = addDock(tr("Timings"), m_timings, Qt::RightDockWidgetArea);
    m_deviceDock = addDock(tr("Device"), scrolling(device), Qt::RightDockWidgetArea);
    connect(&m_session, &Session::frameShown, m_timings, &TimingsPanel::addFrame);
    connect(m_views->cloud(), &PictureWidget::drawTimed, m_timings,
            [this](double ms) { m_timings->addDraw(0, ms); });
    connect(m_views->range(), &PictureWidget::drawTimed, m_timings,
            [this](double ms) { m_timings->addDraw(1, ms); });
    connect(m_views->cloud(), &QOpenGLWidget::frameSwapped, m_timings, &TimingsPanel::addSwap);
    connect(&m_session, &Session::frameShown, device, &DevicePanel::showPath);
    connect(&m_session.worker(), &FrameWorker::devicesFound, device, &DevicePanel::showDevices);
    connect(&m_session.worker(), &FrameWorker::memoryMeasured, device, &DevicePanel::showMemory);
}

void MainWindow::addCleaning()
{
    auto* clean = new CleanPanel;
    addDocumentDock(tr("Cleaning"), scrolling(clean), &Document::mapIsOfScans);
    connect(clean, &CleanPanel::runChosen, &m_saver, &Saver::clean);
    connect(clean, &CleanPanel::hideChosen, this,
            [this](bool hide) { m_session.set(&LiveRequest::hideRemoved, hide); });
    connect(clean, &CleanPanel::outputChosen, &m_exports, &Exports::setCleanOutput);
    connect(clean, &CleanPanel::saveChosen, this, [this] { m_exports.saveCleaning(); });
    connect(&m_session, &Session::frameShown, clean, [=, this] { clean->show(m_session.request()); });
}

void MainWindow::addAlignment()
{
    auto* align = new AlignPanel(m_poses);
    addDocumentDock(tr("Poses"), scrolling(align), &Document::comparesScans);
    connect(align, &AlignPanel::saveChosen, this, [this] { m_exports.savePoses(); });
    connect(&m_session, &Session::readoutsDue, align, [=, this] { align->show(m_session.request()); });
    connect(&m_poses, &PoseEditor::changed, align, [=, this] {
        const auto& sequence = m_session.request().document->sequence;
        align->show(m_session.request());
        m_timeline->scores().show(m_poses.scores(),
                                  sequence ? sequence->scanNames : std::vector<std::string>());
    });
    connect(&m_poses, &PoseEditor::scanWanted, m_timeline, &Timeline::goTo);
    connect(&m_poses, &PoseEditor::told, &m_session, &Session::told);
}

void MainWindow::addClasses()
{
    auto* classes = new ClassPanel(m_session, m_editor);
    addDocumentDock(tr("Classes"), classes,
                    [](const Document& document) { return document.classes != nullptr; });
    connect(classes, &ClassPanel::predictionsChosen, this, [this] { m_menus->openPredictions(); });
    connect(&m_session, &Session::documentShown, this, [this](const Frame& frame) {
        const Document& document = *frame.request.document;
        if (document.comparesScans() && document.classes && !document.classes->hasPredictions())
            findChild<QDockWidget*>(tr("Poses"))->raise(); // a drive's labels are seldom why it was opened
    });
}

void MainWindow::addTools()
{
    m_toolDock = new ToolDock({m_session, m_editor, m_tools, m_exports}, *this, *m_timingsDock);
    connect(&m_tools, &Tools::outlineStarted, m_timeline, &Timeline::pause);
    connect(&m_editor, &Editor::scanWanted, m_timeline, &Timeline::goTo);
    connect(&m_editor, &Editor::changed, this, [this] { setWindowModified(m_editor.hasUnsavedWork()); });
    m_session.askBeforeReplacing([this](const auto& goOn) { m_exports.afterUnsavedWork(goOn); });
}

void MainWindow::connectMessages()
{
    connect(&m_session, &Session::failed, m_banner, &Banner::showError);
    connect(&m_session, &Session::told, m_banner, [this](const QString& text) {
        text.isEmpty() ? m_banner->dismissNote() : m_banner->showNote(text);
    });
    for (const auto* view : m_views->findChildren<PictureWidget*>())
        connect(view, &PictureWidget::failed, m_banner, &Banner::showError);
    connect(&m_saver, &Saver::done, m_banner, &Banner::showNote);
    connect(&m_exports, &Exports::told, m_banner, &Banner::showNote);
    connect(&m_tools, &Tools::told, &m_session, &Session::told);
    connect(&m_opener, &Opener::started, m_banner, &QWidget::hide);
    connect(m_status, &StatusBar::cancelChosen, &m_session, &Session::cancel);
    connect(&m_session.tasks(), &Tasks::progressed, m_status, &StatusBar::showProgress);
    connect(&m_session.tasks(), &Tasks::idle, m_status, &StatusBar::hideProgress);
    connect(&m_session.worker(), &FrameWorker::generating, m_status, [this](double fraction) {
        if (fraction > 0)
            m_status->showProgress(tr("Generating"), fraction);
    });
    connect(&m_session, &Session::readoutsDue, this, [this](const Frame& frame) {
        m_status->showCounts(frame);
        if (m_session.tasks().isIdle())
            m_status->hideProgress();
    });
    connect(&m_session, &Session::documentShown, this, [this](const Frame& frame) {
        const Document& document = *frame.request.document;
        setWindowTitle(qt(printable(document.name)).replace("[*]", "[*][*]") + " [*]– Rangeloom");
        m_status->showMessage(qt(printable(document.description())));
    });
}

void MainWindow::connectTimeline()
{
    connect(&m_session, &Session::documentShown, m_timeline, [this](const Frame& frame) {
        if (!m_session.isReload())
            m_timeline->showDocument(*frame.request.document);
    });
    connect(&m_session, &Session::frameShown, m_timeline, &Timeline::takeFrame);
    connect(&m_session, &Session::readoutsDue, m_timeline, &Timeline::showPlace);
    connect(&m_session, &Session::failed, m_timeline, &Timeline::pause);
    connect(m_timeline, &Timeline::scanChosen, this, [this](qint64 scan) {
        m_session.change([&](LiveRequest& request) {
            const Document& document = *request.document;
            if (!document.sequence || scan >= document.sequence->size()) // another document is on its way
                return;
            if (document.comparesScans()) {
                request.viewport = m_views->cloud()->shiftCamera(document.travelBetween(request.scan, scan));
                request.options.pose.reset();
            }
            request.scan = scan;
        });
    });
}

void MainWindow::restoreLayout()
{
    constexpr QSize frameRoom(8, 40); // for the title bar and the border, whose sizes are not known yet
    resize(QSize(1600, 940).boundedTo(screen()->availableSize() - frameRoom));
    resizeDocks({m_docks[0], m_timingsDock}, {270, 250}, Qt::Horizontal);
    resizeDocks({m_timingsDock, m_deviceDock}, {100, 110}, Qt::Vertical);
    for (QDockWidget* dock : m_documentDocks)
        dock->hide();
    connect(m_menus, &Menus::layoutResetChosen, this, [this, usual = saveState(layoutVersion)] {
        restoreState(usual, layoutVersion);
        for (QDockWidget* dock : m_documentDocks)
            dock->setVisible(dock->toggleViewAction()->isEnabled());
        m_toolDock->showChosen();
    });
    const QSettings settings;
    restoreGeometry(settings.value("layout/geometry").toByteArray());
    restoreState(settings.value("layout/docks").toByteArray(), layoutVersion);
    m_views->restoreState(settings.value("layout/views").toByteArray());
    for (QDockWidget* dock : m_documentDocks) {
        dock->hide();
        dock->toggleViewAction()->setEnabled(false);
    }
    m_toolDock->showChosen();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_editor.hasUnsavedWork() && !m_mayClose) {
        event->ignore();
        return m_exports.afterUnsavedWork([this] {
            m_mayClose = true;
            QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
        });
    }
    QSettings settings;
    settings.setValue("layout/geometry", saveGeometry());
    settings.setValue("layout/docks", saveState(layoutVersion));
    if (m_views->range()->bands() == 1) // the next start has one image
        settings.setValue("layout/views", m_views->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_opener.openPath(pathOf(event->mimeData()->urls().value(0).toLocalFile()));
}

} // namespace rangeloom
