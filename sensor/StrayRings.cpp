#include "sensor/StrayRings.h"

#include <numeric>

namespace rangeloom {
namespace {

// A ring of few points is a beam that seldom returns, such as one that points at the sky, if it lies where
// the spacing of the known beams would put one, or if it is too far from them for a stray.
bool isStrayRing(const FittedBeam& ring, const std::vector<FittedBeam>& known)
{
    constexpr int fewestToAgree = 3;                // fewer points can lie on one cone by chance
    constexpr double tooClose = 0.6, inStep = 0.22; // shares of the spacing
    const auto v = float(ring.typicalV), t = float(ring.slope + ring.offsetM * v);
    const FittedBeam& host = known[nearestBeam(known, t, v)];
    double spacing = INFINITY;
    for (const FittedBeam& other : known) {
        if (&other != &host)
            spacing = std::min(spacing, other.miss(float(host.slope + host.offsetM * v), v));
    }
    const double share = host.miss(t, v) / spacing;
    if (std::abs(share - 1) < inStep)
        return false;
    return ring.points < fewestToAgree ||
           (v > 1 / (2 * strayRangeM) && host.holds(t, v, share < tooClose ? 2 * strayMissM : strayMissM));
}

} // namespace

void mergeStrayRings(const PolarPoints& polar, FoundRings& found)
{
    constexpr int fullRingPerSparse =
        4; // a ring with under a quarter of the fullest one's points is in doubt
    std::vector<int> order(found.beams.size()), number(order.size(), -1);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return found.beams[a].points > found.beams[b].points; });
    std::vector<FittedBeam> kept;
    for (const int ring : order) {
        const FittedBeam& beam = found.beams[ring];
        if (fullRingPerSparse * beam.points >= found.beams[order[0]].points || !isStrayRing(beam, kept)) {
            number[ring] = int(kept.size());
            kept.push_back(beam);
        }
    }
    if (kept.size() == found.beams.size())
        return;
    for (std::int64_t i = 0; i < polar.size; ++i) {
        const int own = number[found.rings.of[i]];
        found.rings.of[i] = std::uint16_t(!polar.isValid(i) ? 0
                                          : own >= 0        ? own
                                                            : nearestBeam(kept, polar.t[i], polar.v[i]));
    }
    found.rings.count = int(kept.size());
    found.beams = kept;
}

} // namespace rangeloom
