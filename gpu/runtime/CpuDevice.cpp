#include "core/Parallel.h"
#include "core/Simd.h"
#include "core/Text.h"
#include "gpu/runtime/Devices.h"

#include <fmt/core.h>

#include <fstream>

namespace rangeloom {

std::string cpuDescription()
{
    std::string name = "CPU";
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("model name")) {
            name = joined(words(std::string_view(line).substr(line.find(':') + 1)), " ");
            break;
        }
    }
    return fmt::format("{}, {} thread{}, {}", name, threadCount(), threadCount() == 1 ? "" : "s",
                       isaName(activeIsa()));
}

} // namespace rangeloom
