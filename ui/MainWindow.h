// Wires the session, the views, the panels and the menus together.
#pragma once

#include "ui/Opener.h"
#include "ui/PoseEditor.h"
#include "ui/Saver.h"

#include <QMainWindow>

namespace rangeloom {

class Banner;
class Menus;
class StatusBar;
class Timeline;
class TimingsPanel;
class Views;

class MainWindow : public QMainWindow {
public:
    // It shows nothing until the session or the opener is given something.
    explicit MainWindow(const LiveRequest& first = {});
    ~MainWindow() override;

    Session& session() { return m_session; }
    Opener& opener() { return m_opener; }
    Saver& saver() { return m_saver; }
    PoseEditor& poses() { return m_poses; }
    Views& views() { return *m_views; }
    Banner& banner() { return *m_banner; }
    const TimingsPanel& timings() const { return *m_timings; }

private:
    QDockWidget* addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area);
    void addSequenceDock(const QString& title, QWidget* panel, bool (Document::*applies)() const);
    void addControls();
    void addInstruments();
    void addCleaning();
    void addAlignment();
    void afterUnsavedPoses(const std::function<void()>& goOn);
    void connectMessages();
    void connectTimeline();
    void restoreLayout();

    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    Session m_session;
    Opener m_opener;
    Saver m_saver{m_session};
    PoseEditor m_poses{m_session};
    bool m_mayClose = false; // the user has been asked about unsaved poses
    Views* m_views;
    Banner* m_banner;
    StatusBar* m_status;
    Timeline* m_timeline;
    TimingsPanel* m_timings = nullptr;
    Menus* m_menus = nullptr;
    QList<QDockWidget*> m_docks;
    QDockWidget* m_deviceDock = nullptr;
    QList<QDockWidget*> m_sequenceDocks; // shown only with a document to which they apply
};

} // namespace rangeloom
