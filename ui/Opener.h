// Opens clouds and sequences in the background. Until one has loaded, the window keeps what it shows.
#pragma once

#include "pipeline/scans/SimulatedDrive.h"
#include "ui/Session.h"

namespace rangeloom {

// A file, a folder, or a simulated drive, and how to read it.
struct Source {
    Path path = {};
    std::optional<DriveSpec> drive = {};
    ScanOptions options = {};
    std::optional<std::pair<std::int64_t, std::int64_t>> frames = {};
    Path map = {};
};

class Opener : public QObject {
    Q_OBJECT
public:
    explicit Opener(Session& session) : m_session(session) {}

    void open(const Source& source, const std::optional<ImageOptions>& image = {});
    void openPath(const Path& path);
    void openSensor(const Path& path);

    // Opens what was last tried again, read in another way.
    void reopen(const std::function<void(Source&)>& change);
    bool canReopen() const { return m_last.has_value(); }
    const ReadOptions& reading() const;

    static QStringList recentPaths();

signals:
    void started();

private:
    Session& m_session;
    std::optional<Source> m_last, m_shown; // the last that was tried, and the last that loaded
};

} // namespace rangeloom
