#include "rangeloom/Cleaning.h"

#include "core/Stopwatch.h"
#include "pipeline/cleaning/CleanFolder.h"

namespace rangeloom {

Cleaning::Cleaning(const Sequence& scans, std::shared_ptr<const CleanResult> result)
    : m_scans(scans), m_result(std::move(result))
{
}

std::vector<PointLabel> Cleaning::labels(std::int64_t scan) const
{
    m_scans.source().checkIndex(scan);
    const std::int64_t own = scan - m_result->options.shard.first(m_scans.size());
    if (own < 0 || own >= std::ssize(m_result->partition.parts))
        fail<UsageError>("the scan {} belongs to another shard", scan);
    std::vector<PointLabel> labels(m_result->partition.parts[own].size());
    for (std::int64_t i = 0; i < std::ssize(labels); ++i)
        labels[i] = m_result->label(own, i);
    return labels;
}

const CleanSummary& Cleaning::summary() const
{
    return m_result->summary;
}

void Cleaning::save(const Path& folder, const Progress& progress) const
{
    CleanFolder(m_scans.source(), folder, m_result->options).save(*m_result, progress);
}

Cleaning clean(const Sequence& scans, const CleanOptions& options, const Progress& progress)
{
    return {scans, std::make_shared<CleanResult>(cleanScans(scans.source(), options, 0, progress))};
}

CleanSummary cleanInto(const Sequence& scans, const Path& folder, const CleanOptions& options,
                       const Progress& progress)
{
    requireScansToCompare(scans.source());
    const CleanFolder output(scans.source(), folder, options);
    CleanResult result = cleanScans(scans.source(), options, 0, progress);
    const Stopwatch watch;
    output.save(result, progress);
    result.summary.writeMs = watch.ms();
    return result.summary;
}

} // namespace rangeloom
