// Everything that the window writes or computes at length, in the background and through the same code as the
// commands.
#pragma once

#include "rangeloom/Dataset.h"
#include "ui/Session.h"

#include <QImage>

namespace rangeloom {

class Saver : public QObject {
    Q_OBJECT
public:
    explicit Saver(Session& session) : m_session(session) {}

    void exportImage(const Path& path, const ExportOptions& options);
    void exportFolder(const Path& input, const Path& output, const DatasetOptions& options,
                      const ReadOptions& reading);
    void saveSensor(const Path& path);
    void saveScreenshot(const Path& path, const QImage& image);
    void saveMap(const Path& path);
    void saveDrive(const Path& folder);
    void clean(const CleanThresholds& thresholds);
    void saveCleaning(const Path& folder, CleanOutput output);

signals:
    void done(const QString& text);

private:
    // `work` gets the frame that was shown when it was asked for, and returns what to tell the user.
    void start(const std::function<std::string(const LiveFrame&, const Progress&)>& work);

    Session& m_session;
};

} // namespace rangeloom
