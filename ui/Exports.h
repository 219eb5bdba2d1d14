// Asks what to write and where, and hands that to the Saver.
#pragma once

#include "ui/Opener.h"
#include "ui/PoseEditor.h"
#include "ui/Saver.h"
#include "ui/figure/RenderOptions.h"

namespace rangeloom {

class Views;

class Exports : public QObject {
    Q_OBJECT
public:
    struct Parts {
        QWidget& window;
        Session& session;
        Editor& editor;
        Opener& opener;
        Saver& saver;
        PoseEditor& poses;
        Views& views;
        FlagFor flagFor;
    };

    explicit Exports(Parts parts) : m_parts(std::move(parts)) {}

    void exportFigure();
    void exportImage();
    void exportFolder();
    void saveScreenshot();
    void saveSensor();
    void saveMap();
    void saveDrive();
    void savePoints(ChosenPoints chosen);
    void savePoses(const Saver::Then& then = {});
    void saveCleaning(const Saver::Then& then = {});
    void saveMeasurements(const Saver::Then& then = {});
    void setCleanOutput(CleanOutput output) { m_cleanOutput = output; }

    // To the clipboard, for the command line.
    void copyView();
    void copyClip();

    // Calls `goOn` at once if all is saved, and otherwise once the user has saved or given up the rest.
    void afterUnsavedWork(const Saver::Then& goOn);

signals:
    void told(const QString& text);

private:
    FigureOptions shownFigure() const;
    void copyFigure(const FigureOptions& figure);
    void savePointsOf(std::int64_t scan, ChosenPoints chosen, const Saver::Then& then);
    void saveAll(const Saver::Then& goOn);
    QString suggestedName(std::int64_t scan, const QString& ending) const;

    Parts m_parts;
    FigureOptions m_figure; // as last chosen
    CleanOutput m_cleanOutput = CleanOutput::Map;
};

} // namespace rangeloom
