// Compiles every stage for the CPU.
#include "core/Parallel.h"
#include "core/Stopwatch.h"
#include "gpu/Backend.h"
#include "gpu/CpuSystem.h"
#include "gpu/Stage.h"

namespace rl {
namespace {

class CpuBackend final : public Backend {
public:
    bool isCuda() const override { return false; }
    MemoryUse memory() const override { return hostMemory(); }
    std::shared_ptr<void> acquire(std::int64_t bytes) override { return allocateHost(bytes); }
    void requireMemory(std::int64_t bytes) const override { requireHostMemory(bytes); }
    void upload(void* to, const void* from, std::int64_t bytes) override { parallelCopy(to, from, bytes); }
    void download(void* to, const void* from, std::int64_t bytes) override { parallelCopy(to, from, bytes); }
    void fill(void* to, int byte, std::int64_t bytes) override
    {
        std::fill_n(static_cast<char*>(to), bytes, char(byte));
    }
    void finish() override {}
    void* stream() const override { return nullptr; }

    void run(const Stage& stage) override
    {
        CpuSystem system;
        std::visit([&](const auto& one) { execute(system, one); }, stage.one);
    }

    // A team brings an image of its own to clear and merge, which its share of the points must pay for.
    int teamsFor(std::int64_t points, std::int64_t pixels) const override
    {
        constexpr std::int64_t leastPoints = 1 << 16, mostKeys = 1 << 27;
        const std::int64_t worthwhile =
            std::min({points / leastPoints, 2 * points / pixels, mostKeys / pixels});
        return int(std::clamp<std::int64_t>(worthwhile, 1, threadCount()));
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

} // namespace rl
