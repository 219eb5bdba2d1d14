// Chooses the scans that a scan is compared with.
#pragma once

#include "core/Geometry.h"

#include <vector>

namespace rangeloom {

// Each group is judged apart, so that good neighbours cannot hide a bad loop closure, nor a jump in the path.
enum class PartnerGroup { Earlier, Later, Revisit };

struct Partner {
    std::int64_t scan;
    PartnerGroup group;
};

// The places, before and after a scan, of the neighbours that score it.
inline constexpr std::array neighbourSteps{1, 3};

class Partners {
public:
    // `typicalRangeM` gives the scene its scale.
    Partners(const std::vector<Pose>& poses, double typicalRangeM);

    // Its neighbours in the sequence, and then revisitsOf().
    std::vector<Partner> of(std::int64_t scan) const;

    // None, or two scans of another pass: the one that stood nearest, and a neighbour of that. Another pass
    // is one that the sensor travelled to by a far longer way than the straight one.
    std::vector<std::int64_t> revisitsOf(std::int64_t scan) const;

private:
    using Cube = std::array<std::int64_t, 3>;
    Cube cubeOf(std::int64_t scan) const;

    std::vector<glm::dvec3> m_places;
    double m_reachM;
    std::vector<double> m_travelledM;
    std::vector<std::pair<Cube, std::int64_t>> m_byCube; // sorted; scans that barely moved on are left out
};

} // namespace rangeloom
