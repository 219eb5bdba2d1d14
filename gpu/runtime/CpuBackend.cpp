// The CPU backend's memory and clock. CpuSystem.h runs its stages.
#include "core/Parallel.h"
#include "core/Stopwatch.h"
#include "gpu/runtime/Backend.h"

#include <array>

namespace rangeloom {
namespace {

class CpuBackend final : public Backend {
public:
    bool isCuda() const override { return false; }
    std::unique_ptr<Backend> makeAnother() const override { return makeCpuBackend(); }
    MemoryUse memory() const override { return hostMemory(); }
    std::shared_ptr<void> acquire(std::int64_t bytes) override { return allocateHost(bytes); }
    void requireMemory(std::int64_t bytes) const override { requireHostMemory(bytes); }
    void upload(void* to, const void* from, std::int64_t bytes) override { parallelCopy(to, from, bytes); }
    void download(void* to, const void* from, std::int64_t bytes) override { parallelCopy(to, from, bytes); }
    void fill(void* to, int byte, std::int64_t bytes) override
    {
        std::fill_n(static_cast<char*>(to), bytes, char(byte));
    }
    bool canUse(const void*, Memory kind) const override { return kind == Memory::Host; }
    void finish() override {}
    void* stream() const override { return nullptr; }

    // Each team clears and merges an image of its own, which is worth it only if the team has enough points.
    int teamsFor(std::int64_t points, std::int64_t pixels, int images) const override
    {
        constexpr std::int64_t leastPoints = 1 << 16, mostKeys = 1 << 27;
        const std::int64_t worthwhile =
            std::min({points / leastPoints, 2 * points / pixels, mostKeys / pixels});
        return int(std::clamp<std::int64_t>(worthwhile, 1, (threadCount() + images - 1) / images));
    }

    int stamp() override
    {
        m_last = (m_last + 1) % stampsKept;
        m_stampsMs[m_last] = m_clock.ms();
        return m_last;
    }

    double msBetween(int fromStamp, int toStamp) override
    {
        return m_stampsMs[toStamp] - m_stampsMs[fromStamp];
    }

private:
    Stopwatch m_clock;
    std::array<double, stampsKept> m_stampsMs{};
    int m_last = 0;
};

} // namespace

std::unique_ptr<Backend> makeCpuBackend()
{
    return std::make_unique<CpuBackend>();
}

} // namespace rangeloom
