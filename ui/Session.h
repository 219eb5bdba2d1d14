// The window's state: what is asked for, and the frame that is shown. A request that fails is taken back.
#pragma once

#include "ui/Tasks.h"
#include "ui/frame/FrameWorker.h"

#include <QTimer>

namespace rangeloom {

class Session : public QObject {
    Q_OBJECT
public:
    explicit Session(LiveRequest first);
    ~Session() override;

    const LiveRequest& request() const { return m_request; }
    const std::optional<Frame>& frame() const { return m_frame; }
    FrameWorker& worker() { return m_worker; }
    Tasks& tasks() { return m_tasks; }

    // Whether the frame shown is the one asked for.
    bool isCurrent() const { return m_frame && m_frame->request == m_request; }

    void change(const std::function<void(LiveRequest&)>& edit);

    template <class T, class Value>
    void set(T LiveRequest::*member, const Value& value)
    {
        change([&](LiveRequest& request) { request.*member = value; });
    }

    // Before another document is shown, `ask` is called with what shows it, which it may call later or never.
    using Ask = std::function<void(const std::function<void()>& goOn)>;
    void askBeforeReplacing(Ask ask) { m_askBeforeReplacing = std::move(ask); }

    // With no options given, the image is fitted afresh, but for a sensor that was chosen.
    // `then` is called unless the user keeps the document that is shown.
    void show(const DocumentPtr& document, const std::optional<ImageOptions>& options = {},
              const std::function<void()>& then = {});
    // The same source, read with other labels or classes. If its points are those that are shown, all else
    // stays.
    void reload(const DocumentPtr& document, const std::function<void()>& then);
    bool isReload() const { return m_isReload; } // while documentShown is signalled
    void generate(const SceneSpec& scene);

    // Keeps the image's rows as they are, so that it does not change size under the drag.
    void moveSensor(const std::optional<Pose>& pose);

    void cancel();

signals:
    void frameShown(const rangeloom::Frame& frame);
    // For the panels: after each frame, but only ten times a second while something moves, as Qt copies the
    // whole window whenever an ordinary widget repaints.
    void readoutsDue(const rangeloom::Frame& frame);
    void documentShown(const rangeloom::Frame& frame); // before frameShown
    void told(const QString& text);                    // empty when the last notes no longer hold
    void takenBack();
    void failed(const QString& message);

private:
    void takeDocument(const DocumentPtr& document, const std::function<void(LiveRequest&)>& more);
    void replaceDocument(const DocumentPtr& document, const std::optional<ImageOptions>& options);
    void take(const Frame& frame);
    void takeBack();
    void showReadouts();

    Ask m_askBeforeReplacing = [](const auto& goOn) { goOn(); };
    LiveRequest m_request;
    std::weak_ptr<const Document> m_reloaded;
    bool m_isReload = false;
    std::optional<Frame> m_frame;
    FrameWorker m_worker;
    Tasks m_tasks;
    QTimer m_readouts;
    Stopwatch m_sinceReadouts;
};

} // namespace rangeloom
