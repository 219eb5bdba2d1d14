#include "sensor/Arc.h"

#include <algorithm>
#include <cmath>

namespace rangeloom {

Arc arcAround(std::vector<Arc> parts)
{
    double reachedDeg = 540; // the rightmost azimuth so far, which starts with what reaches across the seam
    for (Arc& part : parts) {
        part.leftDeg = wrappedDeg(part.leftDeg);
        reachedDeg = std::min(reachedDeg, part.rightDeg() + 360);
    }
    std::sort(parts.begin(), parts.end(), [](const Arc& a, const Arc& b) { return a.leftDeg > b.leftDeg; });
    Arc shortest;
    for (const Arc& part : parts) {
        if (const double gapDeg = reachedDeg - part.leftDeg; 360 - gapDeg < shortest.spanDeg)
            shortest = {part.leftDeg, 360 - gapDeg};
        reachedDeg = std::min(reachedDeg, part.rightDeg());
    }
    return shortest;
}

} // namespace rangeloom
