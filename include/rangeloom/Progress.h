// How long work reports its progress and learns that it should stop.
#pragma once

#include "rangeloom/Error.h"

#include <atomic>
#include <functional>
#include <string_view>

namespace rangeloom {

struct Progress {
    std::function<void(std::string_view what, double fraction)> report = {}; // called from any thread
    const std::atomic<bool>* cancelled = nullptr; // once true, the work throws Cancelled

    void check() const
    {
        if (cancelled && *cancelled)
            throw Cancelled();
    }

    void step(std::string_view what, double done, double total) const
    {
        check();
        if (report)
            report(what, total > 0 ? done / total : 1);
    }

    // For a part of the work whose own progress is of no interest.
    Progress quiet() const { return {{}, cancelled}; }
};

} // namespace rangeloom
