// Long work in the background, with progress and cancel.
#pragma once

#include "rangeloom/Progress.h"

#include <QObject>

#include <list>
#include <thread>

namespace rangeloom {

class Tasks : public QObject {
    Q_OBJECT
public:
    // The work runs on a thread of its own, and returns what the window's thread should then do.
    using Then = std::function<void()>;
    using Work = std::function<Then(const Progress&)>;

    ~Tasks() override;

    // A brief task shows no progress bar, unless it reports some progress.
    enum Length { Long, Brief };

    // Cancels an earlier task of the same lane, unless that is empty.
    void start(const QString& lane, Work work, Length length = Long);
    void cancel(const QString& lane);
    void cancelAll();
    bool isRunning(const QString& lane) const; // and not cancelled
    bool isIdle() const { return m_tasks.empty(); }

signals:
    void progressed(const QString& what, double fraction);
    void failed(const QString& message);
    void idle();

private:
    struct Task {
        QString lane;
        std::atomic<bool> cancelled = false;
        std::atomic<qint64> reportedMs = 0;
        std::thread thread;
    };

    void finish(Task& task, const Then& then);

    std::list<Task> m_tasks;
};

} // namespace rangeloom
