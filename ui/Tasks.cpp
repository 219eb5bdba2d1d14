#include "ui/Tasks.h"

#include "ui/Text.h"

#include <QDeadlineTimer>

namespace rangeloom {

Tasks::~Tasks()
{
    cancelAll();
    for (Task& task : m_tasks)
        task.thread.join();
}

void Tasks::start(const QString& lane, Work work, Length length)
{
    if (!lane.isEmpty())
        cancel(lane);
    Task& task = m_tasks.emplace_back();
    task.lane = lane;
    if (length == Long)
        emit progressed(tr("Working"), 0);
    task.thread = std::thread([this, &task, work = std::move(work)] {
        const auto report = [&](std::string_view what, double fraction) {
            constexpr qint64 periodMs = 40;
            if (const qint64 now = QDeadlineTimer::current().deadline(); now - task.reportedMs >= periodMs) {
                task.reportedMs = now;
                QMetaObject::invokeMethod(
                    this, [this, text = qt(what), fraction] { emit progressed(text, fraction); });
            }
        };
        Then then;
        try {
            then = work({report, &task.cancelled});
        } catch (const Cancelled&) { // there is nothing to say
        } catch (const std::exception& error) {
            then = [this, message = qtMessage(messageOf(error))] { emit failed(message); };
        }
        QMetaObject::invokeMethod(this, [this, &task, then] { finish(task, then); });
    });
}

void Tasks::finish(Task& task, const Then& then)
{
    task.thread.join();
    const bool wanted = !task.cancelled;
    m_tasks.remove_if([&](const Task& each) { return &each == &task; });
    if (then && wanted)
        then();
    if (isIdle())
        emit idle();
}

void Tasks::cancel(const QString& lane)
{
    for (Task& task : m_tasks)
        task.cancelled = task.cancelled || task.lane == lane;
}

bool Tasks::isRunning(const QString& lane) const
{
    return std::ranges::any_of(m_tasks,
                               [&](const Task& task) { return task.lane == lane && !task.cancelled; });
}

void Tasks::cancelAll()
{
    for (Task& task : m_tasks)
        task.cancelled = true;
}

} // namespace rangeloom
