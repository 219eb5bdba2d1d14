// Times work on a backend: after a warm-up, with the caches flushed before each run.
#pragma once

#include "bench/Benchmark.h"
#include "gpu/runtime/DeviceArray.h"

namespace rangeloom {

class ColdTimer {
public:
    ColdTimer(Backend& backend, Progress progress);

    // Fills in the row's times and its number of runs. `before` is called ahead of each, and is not timed.
    void measure(BenchRow& row, const std::function<void()>& work, const std::function<void()>& before = {});

    float* sink() const { return m_sink.data(); }

private:
    Backend& m_backend;
    Progress m_progress;
    DeviceArray<float> m_filler, m_sink;
};

} // namespace rangeloom
