// Opens clouds and sequences in the background. Until one has loaded, the window keeps what it shows.
#pragma once

#include "pipeline/live/OpenDocument.h"
#include "ui/Session.h"

namespace rangeloom {

class Opener : public QObject {
    Q_OBJECT
public:
    // For a recording with several topics of clouds. Its answer is unset if the user cancels.
    using AskForTopic = std::function<std::optional<std::string>(const std::vector<RecordedTopic>&)>;

    Opener(Session& session, AskForTopic ask) : m_session(session), m_askForTopic(std::move(ask)) {}

    void open(const Source& source, const std::optional<ImageOptions>& image = {});
    // Of whatever kind it is. Labels for a cloud that has some already are taken as predictions.
    void openPath(const Path& path);
    void openSensor(const Path& path);

    // Opens what was last tried again, read in another way.
    void reopen(const std::function<void(Source&)>& change);
    // Reads what is shown again, with other labels, predictions or classes. The edits and the view stay.
    void relabel(const std::function<void(Source&)>& change);
    bool canReopen() const { return m_last.has_value(); }
    const Source& last() const;  // that was tried
    const Source& shown() const; // the last that loaded

    static QStringList recentPaths();

signals:
    void started();

private:
    bool showsSource() const; // and no generated scene
    void openRecording(Source source, const RecordingPtr& recording,
                       const std::optional<ImageOptions>& image);
    Tasks::Then showing(const Source& source, const DocumentPtr& document,
                        const std::optional<ImageOptions>& image, const std::function<void()>& then = {});

    Session& m_session;
    AskForTopic m_askForTopic;
    std::optional<Source> m_last, m_shown; // the last that was tried, and the last that loaded
};

} // namespace rangeloom
