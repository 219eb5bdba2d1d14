// The menu bar and the tool bar, with their shortcuts.
#pragma once

#include "ui/Exports.h"
#include "ui/tools/Tools.h"

class QAction;
class QDockWidget;
class QMainWindow;
class QMenu;

namespace rangeloom {

class Timeline;
class Views;

class Menus : public QObject {
    Q_OBJECT
public:
    struct Parts {
        QMainWindow& window;
        Session& session;
        Opener& opener;
        Editor& editor;
        Tools& tools;
        Exports& exports;
        PoseEditor& poses;
        Views& views;
        Timeline& timeline;
    };

    Menus(const Parts& parts, const QList<QDockWidget*>& docks);

    void openSensor();
    void openPredictions();

signals:
    void layoutResetChosen();

private:
    using Applies = std::function<bool(const Document&)>;

    QAction* add(QMenu* menu, const QString& text, const QKeySequence& keys,
                 const std::function<void()>& action);
    // An item that is enabled only while a document is shown to which it applies.
    QAction* addWhen(const Applies& applies, QMenu* menu, const QString& text, const QKeySequence& keys,
                     const std::function<void()>& action);
    // One that is enabled while `applies` holds, which is asked after every edit and frame.
    QAction* addWhile(const std::function<bool()>& applies, QMenu* menu, const QString& text,
                      const QKeySequence& keys, const std::function<void()>& action);
    void whenEdited(const std::function<void()>& show);
    void addFileMenu();
    void addReadingMenu(QMenu* parent);
    void addViewMenu(const QList<QDockWidget*>& docks);
    void addSequenceMenu();
    void addEditMenu();
    void addToolsMenu();
    void addHelpMenu();
    void addToolBar();
    void openCloud();

    Parts m_parts;

    // For the tool bar.
    QAction *m_open = nullptr, *m_undo = nullptr, *m_redo = nullptr;
    QList<QAction*> m_exports, m_tools;
};

} // namespace rangeloom
