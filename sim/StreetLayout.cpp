#include "sim/StreetLayout.h"

namespace rangeloom {

StreetLayout::StreetLayout(const StreetPlan& plan, float fromX, float toX)
    : m_firstX(floorf(fromX / Street::cellM) * Street::cellM)
{
    const std::vector<Prop> objects = propsBetween(plan, fromX, toX);
    for (int cell = 0;; ++cell) {
        const float startX = m_firstX + float(cell) * Street::cellM;
        cellStarts.push_back(int(solids.size()));
        groundAtStart.push_back(float(plan.groundZ(startX)));
        if (startX >= toX)
            break;
        for (const Prop& object : objects) {
            if (object[0].high.x >= startX && object[0].low.x <= startX + Street::cellM)
                solids.insert(solids.end(), object.begin(), object.end());
        }
    }
}

} // namespace rangeloom
