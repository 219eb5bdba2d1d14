#include "core/Text.h"
#include "rangeloom/Views.h"

#include <fmt/core.h>

#include <algorithm>

namespace rangeloom {

double Counts::percentOfValid(std::int64_t count) const
{
    return 100.0 * double(count) / double(std::max<std::int64_t>(1, valid()));
}

std::string Counts::text() const
{
    return fmt::format("{} points: {} kept ({:.1f}%), {} hidden ({:.1f}%), {} outside ({:.1f}%), {} invalid",
                       countText(points()), countText(kept), percentOfValid(kept), countText(hidden),
                       percentOfValid(hidden), countText(outside), percentOfValid(outside),
                       countText(invalid));
}

Counts& Counts::operator+=(const Counts& other)
{
    kept += other.kept;
    hidden += other.hidden;
    outside += other.outside;
    invalid += other.invalid;
    return *this;
}

bool Counts::operator==(const Counts& other) const
{
    return kept == other.kept && hidden == other.hidden && outside == other.outside &&
           invalid == other.invalid;
}

} // namespace rangeloom
