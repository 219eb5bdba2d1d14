// Wall time on the steady clock.
#pragma once

#include <chrono>

namespace rangeloom {

class Stopwatch {
public:
    double ms() const { return std::chrono::duration<double, std::milli>(Clock::now() - m_start).count(); }

    // The time so far, after which it counts from zero.
    double lapMs()
    {
        const double elapsed = ms();
        m_start = Clock::now();
        return elapsed;
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point m_start = Clock::now();
};

} // namespace rangeloom
