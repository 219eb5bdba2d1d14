// Poses in order, with the time of each where that is known.
#pragma once

#include "rangeloom/Pose.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace rangeloom {

class RANGELOOM_API Trajectory {
public:
    Trajectory() = default;

    // With no times, or one for each pose in any order. Throws UsageError.
    explicit Trajectory(std::vector<Pose> poses, std::vector<double> timesS = {});

    const std::vector<Pose>& poses() const { return m_poses; } // in the order of their times
    const std::vector<double>& timesS() const { return m_timesS; }

    // Between two poses up to 0.55 s apart, the position is interpolated along a line and the rotation along
    // an arc. Elsewhere it is unset, but for 10 ms beyond such a stretch, and 50 ms around a lone pose.
    std::optional<Pose> at(double timeS) const;

    // Like at(), but where that has none, the nearest motion is taken to go on. Throws UsageError without
    // times.
    Pose extrapolated(double timeS) const;

private:
    std::vector<Pose> m_poses;
    std::vector<double> m_timesS;
};

} // namespace rangeloom
