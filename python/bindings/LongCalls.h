// Runs the library without the GIL, and lets Ctrl-C stop it.
#pragma once

#include "python/bindings/CallScope.h"
#include "python/bindings/Errors.h"
#include "rangeloom/Progress.h"

#include <future>

namespace rangeloom::python {

// For work that ends within a moment.
template <class Work>
auto withoutGil(const Work& work)
{
    const CallScope scope;
    const nb::gil_scoped_release released;
    return work();
}

// Runs `work(progress)` on another thread, while this one looks out for signals, which only Python's main
// thread may handle, and passes the progress on to `report(what, fraction)`, unless that is None. If a
// handler or `report` raises, the work is cancelled.
template <class Work>
auto interruptibly(const Work& work, nb::handle report = nb::none())
{
    const CallScope scope;
    using Step = std::pair<std::string, double>;
    std::atomic<bool> cancelled = false;
    std::mutex mutex;
    std::optional<Step> latest;
    const Progress progress{[&](std::string_view what, double fraction) {
                                const std::lock_guard lock(mutex);
                                latest = Step(what, fraction);
                            },
                            &cancelled};
    const auto takeLatest = [&] {
        const std::lock_guard lock(mutex);
        return std::exchange(latest, std::nullopt);
    };
    auto result = std::async(std::launch::async, [&] { return work(progress); });
    try {
        for (bool isDone = false; !isDone;) {
            isDone = withoutGil([&] { return result.wait_for(std::chrono::milliseconds(50)); }) ==
                     std::future_status::ready;
            if (CallScope::isAbandoned())
                cancelled = true;
            if (PyErr_CheckSignals() != 0)
                throw nb::python_error();
            if (const std::optional<Step> step = takeLatest(); step && !report.is_none())
                report(toText(step->first), step->second);
        }
    } catch (const nb::python_error&) {
        cancelled = true;
        withoutGil([&] { result.wait(); });
        throw;
    }
    return result.get();
}

} // namespace rangeloom::python
