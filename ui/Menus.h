// The menu bar, its shortcuts, and the dialogs that its actions open.
#pragma once

#include "ui/Opener.h"
#include "ui/PoseEditor.h"
#include "ui/Saver.h"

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
        Saver& saver;
        PoseEditor& poses;
        Views& views;
        Timeline& timeline;
    };

    Menus(const Parts& parts, const QList<QDockWidget*>& docks);

    void openCloud();
    void openSensor();
    void saveCleaning(CleanOutput output);
    void savePoses(const std::function<void()>& then = {});

signals:
    void layoutResetChosen();

private:
    using Applies = std::function<bool(const Document&)>;

    QAction* add(QMenu* menu, const QString& text, const QKeySequence& keys,
                 const std::function<void()>& action);
    // An item that is enabled only while a document is shown to which it applies.
    void addWhen(const Applies& applies, QMenu* menu, const QString& text, const QKeySequence& keys,
                 const std::function<void()>& action);
    void addFileMenu();
    void addReadingMenu(QMenu* parent);
    void addViewMenu(const QList<QDockWidget*>& docks);
    void addSequenceMenu();
    void addToolsAndHelp();
    void exportImage();
    void exportFolder();
    QString suggestedName() const;

    Parts m_parts;
};

} // namespace rangeloom
