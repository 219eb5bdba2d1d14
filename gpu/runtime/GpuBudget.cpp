#include "gpu/runtime/GpuBudget.h"

#include "core/Error.h"
#include "core/Text.h"
#include "rangeloom/Context.h"

#include <algorithm>
#include <atomic>

namespace rangeloom {
namespace {

constexpr std::int64_t noGpuLimit = INT64_MAX;
std::atomic<std::int64_t> gpuLimitBytes = noGpuLimit, gpuHeldBytes = 0;

} // namespace

void limitGpuMemory(std::optional<std::int64_t> bytes)
{
    constexpr std::int64_t least = 16 << 20; // a few images of a scan
    if (bytes && *bytes < least)
        fail<UsageError>("a limit on GPU memory must be at least {}, not {}", bytesText(least),
                         bytesText(double(*bytes)));
    gpuLimitBytes = bytes.value_or(noGpuLimit);
}

std::int64_t gpuBudget::limitBytes()
{
    return gpuLimitBytes;
}

void gpuBudget::take(std::int64_t bytes)
{
    const std::int64_t limit = gpuLimitBytes, before = gpuHeldBytes.fetch_add(bytes);
    if (before + bytes <= limit)
        return;
    giveBack(bytes);
    fail<OutOfMemory>("not enough GPU memory: {} more needed, and {} of the limit of {} are in use",
                      bytesText(double(bytes)), bytesText(double(before)), bytesText(double(limit)));
}

void gpuBudget::giveBack(std::int64_t bytes)
{
    gpuHeldBytes -= bytes;
}

MemoryUse gpuBudget::within(MemoryUse device)
{
    const std::int64_t limit = gpuLimitBytes;
    return {std::clamp<std::int64_t>(limit - gpuHeldBytes, 0, device.freeBytes),
            std::min(device.totalBytes, limit)};
}

} // namespace rangeloom
