// Everything that the window writes or computes at length, in the background and through the same code as the
// commands.
#pragma once

#include "pipeline/live/FigureOptions.h"
#include "pipeline/live/MapPoints.h"
#include "rangeloom/Dataset.h"
#include "ui/Editor.h"

#include <QImage>

namespace rangeloom {

class Saver : public QObject {
    Q_OBJECT
public:
    using Then = Tasks::Then; // is called once all has been written

    Saver(Session& session, Editor& editor) : m_session(session), m_editor(editor) {}

    // The range image's values; or its picture, pixel for pixel in the colours of `look`.
    void exportImage(const Path& path, const ExportOptions& options, SequenceView view = SequenceView::Scan);
    void exportPicture(const Path& path, const FigureOptions& look, SequenceView view);
    void exportFigure(const Path& path, const FigureOptions& options);

    // With an empty `input`, of the sequence that is shown.
    void exportFolder(const Path& input, const Path& output, const DatasetOptions& options,
                      const ReadOptions& reading);
    void saveSensor(const Path& path);
    void saveScreenshot(const Path& path, const QImage& image);
    void saveMap(const Path& path);
    void saveDrive(const Path& folder);

    // `scan` names the part of a sequence that plays with no map.
    void savePoints(const Path& path, ChosenPoints chosen, std::int64_t scan, const Then& then = {});

    void saveMeasurements(const Path& path, const Then& then = {});

    void clean(const CleanThresholds& thresholds);
    // If a pose has changed since the last cleaning, it cleans again first.
    void saveCleaning(const Path& folder, CleanOutput output, const Then& then = {});

signals:
    void done(const QString& text);

private:
    // `work` gets the frame that is shown, with the request as it now stands, and returns what to tell the
    // user.
    void start(const std::function<std::string(const LiveFrame&, const Progress&)>& work,
               const Then& then = {});

    Session& m_session;
    Editor& m_editor;
    CleanThresholds m_thresholds; // of the last cleaning
};

} // namespace rangeloom
