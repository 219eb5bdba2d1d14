// The limits that Docker, Kubernetes, Slurm or systemd put on this process through Linux's control groups,
// version 1 or 2. /proc/meminfo and the number of cores show only the whole machine.
#pragma once

#include "core/HostMemory.h"
#include "rangeloom/Error.h"

#include <optional>
#include <vector>

namespace rangeloom {

class Container {
public:
    // `root` stands for "/", so that tests can lay out their own /proc and /sys.
    explicit Container(const Path& root = "/");

    // The CPU quota in cores, rounded up. Nothing if there is none.
    std::optional<int> cores() const;

    // The tightest limit, and what is left of it now. Nothing if there is none.
    std::optional<MemoryUse> memory() const;

private:
    std::vector<Path> m_groups; // the folders of the process's groups, and of the groups above them
};

} // namespace rangeloom
