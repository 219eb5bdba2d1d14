// Which rows of a pose file belong to which scan.
#pragma once

#include "core/Interpolation.h"
#include "io/poses/PoseFile.h"
#include "pipeline/poses/ScanKeys.h"

namespace rangeloom {

struct Pairing {
    enum class By { Time, Order, Number };

    By by;
    std::vector<std::optional<Between>> places; // for each scan; unset where it has no pose
    std::vector<double> timesS = {};            // if by time: the scans', on the file's clock
    std::string guess = {};                     // why it may be wrong, if it may
    bool scansCanConfirm = false; // a wrong guess would then be off by whole sweeps from one scan to the next
};

inline const char* wordsOf(Pairing::By by)
{
    return by == Pairing::By::Time    ? "by time"
           : by == Pairing::By::Order ? "in order"
                                      : "by the scans' numbers";
}

// Whether a row is the pose of that very time. Where poses were made for the scans, one to a sweep, a time
// may be a rounding off.
bool isSameMoment(const PoseFile& file, std::int64_t row, double timeS);

// docs/poses.md has the rules. Throws where they do not settle it, or leave no scan with a pose.
Pairing pairPoses(const ScanKeys& scans, const PoseFile& file);

} // namespace rangeloom
