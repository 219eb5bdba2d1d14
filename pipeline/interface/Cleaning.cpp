#include "rangeloom/Cleaning.h"

#include "core/Stopwatch.h"
#include "pipeline/cleaning/CleanFolder.h"

#include <cmath>

namespace rangeloom {

double CleanScore::staticAccuracy() const
{
    return staticPoints ? 100.0 * double(staticKept) / double(staticPoints) : NAN;
}

double CleanScore::dynamicAccuracy() const
{
    return movingPoints ? 100.0 * double(movingRemoved) / double(movingPoints) : NAN;
}

double CleanScore::associatedAccuracy() const
{
    return std::sqrt(staticAccuracy() * dynamicAccuracy());
}

std::string CleanScore::text() const
{
    if (movingPoints == 0)
        return fmt::format("SA {:.2f}; no point is labelled as moving", staticAccuracy());
    if (staticPoints == 0)
        return fmt::format("DA {:.2f}; no point is labelled as static", dynamicAccuracy());
    return fmt::format("SA {:.2f}, DA {:.2f}, AA {:.2f}", staticAccuracy(), dynamicAccuracy(),
                       associatedAccuracy());
}

Cleaning::Cleaning(const Sequence& scans, std::shared_ptr<const CleanResult> result)
    : m_scans(scans), m_result(std::move(result))
{
}

std::vector<PointLabel> Cleaning::labels(std::int64_t scan) const
{
    m_scans.source().checkIndex(scan);
    std::vector<PointLabel> labels(m_result->partition.parts[scan].size());
    for (std::int64_t i = 0; i < std::ssize(labels); ++i)
        labels[i] = m_result->label(scan, i);
    return labels;
}

const CleanSummary& Cleaning::summary() const
{
    return m_result->summary;
}

void Cleaning::save(const Path& folder, const Progress& progress) const
{
    CleanFolder(m_scans.source(), folder).save(*m_result, progress);
}

Cleaning clean(const Sequence& scans, const CleanOptions& options, const Progress& progress)
{
    return {scans, std::make_shared<CleanResult>(cleanScans(scans.source(), options, 0, progress))};
}

CleanSummary cleanInto(const Sequence& scans, const Path& folder, const CleanOptions& options,
                       const Progress& progress)
{
    scans.source().requirePoses();
    const CleanFolder output(scans.source(), folder);
    CleanResult result = cleanScans(scans.source(), options, 0, progress);
    const Stopwatch watch;
    output.save(result, progress);
    result.summary.writeMs = watch.ms();
    return result.summary;
}

} // namespace rangeloom
