#include "core/Container.h"

#include "core/Text.h"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace rangeloom {
namespace {

// Empty if the file is missing.
std::string contentsOf(const Path& path)
{
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

// The first number in version 2's file, or else in version 1's. Nothing for "max".
std::optional<std::int64_t> numberIn(const Path& version2, const Path& version1)
{
    const std::string text = contentsOf(version2) + contentsOf(version1);
    return parseNumber<std::int64_t>(std::string_view(text).substr(0, text.find_first_of(" \n")));
}

// The page cache counts as used, but the kernel gives it up on demand.
std::int64_t cachedFileBytes(const Path& group)
{
    std::int64_t own = 0, withSubgroups = 0, bytes = 0;
    std::ifstream file(group / "memory.stat");
    for (std::string key; file >> key >> bytes;) {
        own += key == "active_file" || key == "inactive_file" ? bytes : 0;
        withSubgroups += key == "total_active_file" || key == "total_inactive_file" ? bytes : 0;
    }
    return std::max(own, withSubgroups);
}

} // namespace

Container::Container(const Path& root)
{
    // A line is "0::/path" in version 2, and "4:cpu,cpuacct:/path" in version 1.
    const std::string lines = contentsOf(root / "proc/self/cgroup");
    for (const std::string_view line : words(lines, "\n")) {
        const size_t first = line.find(':'), second = line.find(':', first + 1);
        if (second == std::string_view::npos)
            continue;
        // A container may see its own group as the top one, so that the lower folders do not exist.
        Path folder = root / "sys/fs/cgroup" / line.substr(first + 1, second - first - 1);
        m_groups.push_back(folder);
        for (const std::string_view part : words(line.substr(second + 1), "/"))
            m_groups.push_back(folder /= part);
    }
}

std::optional<int> Container::cores() const
{
    std::optional<int> least;
    for (const Path& group : m_groups) {
        const auto quota = numberIn(group / "cpu.max", group / "cpu.cfs_quota_us");
        if (!quota || *quota <= 0)
            continue;
        const std::string both = contentsOf(group / "cpu.max") + contentsOf(group / "cpu.cfs_period_us");
        const auto values = words(both, " \n");
        const auto period = values.empty() ? std::nullopt : parseNumber<std::int64_t>(values.back());
        if (period && *period > 0)
            least = std::min(least.value_or(INT32_MAX), int((*quota + *period - 1) / *period));
    }
    return least;
}

std::optional<MemoryUse> Container::memory() const
{
    constexpr std::int64_t unlimited = std::int64_t(1) << 60; // version 1 writes a huge number for no limit
    std::optional<MemoryUse> tightest;
    for (const Path& group : m_groups) {
        const auto limit = numberIn(group / "memory.max", group / "memory.limit_in_bytes");
        if (!limit || *limit >= unlimited)
            continue;
        const std::int64_t used =
            numberIn(group / "memory.current", group / "memory.usage_in_bytes").value_or(0);
        const MemoryUse own{std::clamp<std::int64_t>(*limit - used + cachedFileBytes(group), 0, *limit),
                            *limit};
        const MemoryUse other = tightest.value_or(own);
        tightest = {std::min(own.freeBytes, other.freeBytes), std::min(own.totalBytes, other.totalBytes)};
    }
    return tightest;
}

} // namespace rangeloom
