// Wires the session, the views, the panels and the menus together.
#pragma once

#include "ui/Exports.h"
#include "ui/tools/Tools.h"

#include <QMainWindow>

namespace rangeloom {

class Banner;
class Menus;
class StatusBar;
class Timeline;
class TimingsPanel;
class ToolDock;
class Views;

class MainWindow : public QMainWindow {
public:
    // It shows nothing until the session or the opener is given something.
    MainWindow(const LiveRequest& first, const FlagFor& flagFor);
    ~MainWindow() override;

    Session& session() { return m_session; }
    Opener& opener() { return m_opener; }
    Editor& editor() { return m_editor; }
    Tools& tools() { return m_tools; }
    Saver& saver() { return m_saver; }
    PoseEditor& poses() { return m_poses; }
    Views& views() { return *m_views; }
    Banner& banner() { return *m_banner; }
    const TimingsPanel& timings() const { return *m_timings; }

private:
    QDockWidget* addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area);
    void addDocumentDock(const QString& title, QWidget* panel,
                         const std::function<bool(const Document&)>& applies);
    void addControls();
    void addInstruments();
    void addCleaning();
    void addAlignment();
    void addClasses();
    void addTools();
    void connectMessages();
    void connectTimeline();
    void restoreLayout();

    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    Session m_session;
    Opener m_opener;
    Editor m_editor{m_session};
    Saver m_saver{m_session, m_editor};
    PoseEditor m_poses{m_session, m_editor};
    bool m_mayClose = false; // the user has been asked about unsaved work
    Views* m_views;
    Tools m_tools{m_session, m_editor, *m_views};
    Exports m_exports;
    Banner* m_banner;
    StatusBar* m_status;
    Timeline* m_timeline;
    TimingsPanel* m_timings = nullptr;
    Menus* m_menus = nullptr;
    QList<QDockWidget*> m_docks;
    QDockWidget *m_timingsDock = nullptr, *m_deviceDock = nullptr;
    ToolDock* m_toolDock = nullptr;
    QList<QDockWidget*> m_documentDocks; // shown only with a document to which they apply
};

} // namespace rangeloom
