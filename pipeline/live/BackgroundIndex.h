// Builds a cloud's spatial index on a thread and a backend of its own, while the cloud goes on being shown.
#pragma once

#include "gpu/spatial/BoundedCloud.h"

#include <future>
#include <thread>

namespace rangeloom {

class BackgroundIndex {
public:
    struct Result {
        std::shared_ptr<const SpatialIndex> index; // null if it failed
        std::string failure;
        double ms = 0;
    };

    // The cloud's points must not change until this is destroyed. `whenDone` is called on the other thread.
    BackgroundIndex(const BoundedCloud& cloud, std::function<void()> whenDone);
    ~BackgroundIndex() { m_cancelled = true; }
    BackgroundIndex(const BackgroundIndex&) = delete;
    BackgroundIndex& operator=(const BackgroundIndex&) = delete;

    // Set once, when it is done.
    std::optional<Result> take();

private:
    std::atomic<bool> m_cancelled = false;
    std::future<Result> m_result;
    std::jthread m_thread; // last, so that it is joined first
};

} // namespace rangeloom
