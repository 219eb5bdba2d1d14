#include "pipeline/live/Edits.h"

#include <fmt/ranges.h>

namespace rangeloom {

std::string measurementTable(const std::vector<Measurement>& measurements, char separator)
{
    std::string table = "distance,horizontal,vertical,x1,y1,z1,x2,y2,z2\n";
    for (const Measurement& each : measurements) {
        const std::array row{each.distanceM(), each.horizontalM(), each.verticalM(), each.from.x, each.from.y,
                             each.from.z,      each.to.x,          each.to.y,        each.to.z};
        table += fmt::format("{:.4f}\n", fmt::join(row, ","));
    }
    std::ranges::replace(table, ',', separator);
    return table;
}

} // namespace rangeloom
