#include "pipeline/dataset/ScanImager.h"

#include "gpu/projection/CompareStage.h"
#include "io/images/ImageFile.h"

namespace rangeloom {

namespace {

// The options, without the channels that a comparison adds.
ExportOptions ownOutput(const DatasetOptions& options)
{
    ExportOptions output = options.output;
    if (!isComparison(options.view))
        return output;
    std::vector<std::string> channels = channelsNamed(output.channel);
    for (const std::string& name : comparisonChannels(options))
        std::erase(channels, name);
    output.channel = channels.empty() ? "range" : joined(channels, ",");
    return output;
}

// Normalising sets the empty value itself, wherever it finds NaN.
float emptyComparison(const DatasetOptions& options)
{
    return stackOptionsOf(options.output).normalises()
               ? NAN
               : float(options.output.empty.value_or(options.view == SequenceView::Residual ? 0 : NAN));
}

} // namespace

ImageParts partsOfScans(const DatasetOptions& options)
{
    return partsToExport(*findImageFormat(options.format), ownOutput(options));
}

ScanImager::ScanImager(Backend& backend, const ImagingJob& job)
    : m_job(job), m_scan(backend), m_other(backend), m_compared(backend)
{
}

HostImage ScanImager::imageOf(std::int64_t index)
{
    const SequenceView view = m_job.options.view;
    const bool needsScan = view != SequenceView::Map || m_job.sensor.movesSensor;
    if (needsScan)
        viewScan(index);
    if (view != SequenceView::Scan) {
        const Pose& stated = m_job.scans.poses[index];
        const Pose pose = needsScan ? sensorInWorld(m_scan.plan(), m_scan.cloud().host(), stated) : stated;
        if (needsMap(view))
            projectMap(index, pose);
        return isComparison(view) ? compare(index, pose) : m_other.download(m_job.parts);
    }
    constexpr std::int64_t roundTripEvery = 16; // measuring the error on every scan would slow the export
    ImageParts parts = m_job.parts;
    parts.points |= index % roundTripEvery == 0;
    return m_scan.image(parts);
}

void ScanImager::loadMap()
{
    Backend& backend = m_compared.backend();
    m_other.load(m_job.map.cloud);
    m_other.setFilter({.clip = m_job.options.clip});
    if (!m_job.mayIndexMap() || !indexPays(backend, m_job.map.cloud.size, m_job.sensor.model.pixels()))
        return;
    try {
        m_indexMs = backend.timeMs([&] { m_other.buildIndex(m_job.progress); });
    } catch (const OutOfMemory& error) {
        m_job.notes.add(
            {fmt::format("each view reads the whole map, as its index has no room ({})", error.what())});
    }
}

void ScanImager::projectMap(std::int64_t index, const Pose& pose)
{
    const bool isFirst = m_projectMs.empty(); // an export that is up to date never gets here
    if (isFirst)
        loadMap();
    m_other.setView(ViewPlan{m_job.sensor.model, pose});
    // Or the scan would agree with itself, at whatever pose.
    if (m_job.options.view == SequenceView::Difference)
        m_other.leaveOut(m_job.map.pointsOf(index));
    if (isFirst && m_compared.backend().isCuda()) // it loads the kernels and allocates
        m_other.project();
    m_projectMs.push_back(m_compared.backend().timeMs([&] { m_other.project(); }));
}

void ScanImager::viewScan(std::int64_t index)
{
    const DatasetOptions& options = m_job.options;
    const bool showsFields = options.view != SequenceView::Map && m_job.parts.points;
    const PointCloud scan = m_job.scans.read(index, showsFields ? Labels::Read : Labels::Skip);
    const Path path = m_job.scans.pathOf(index);
    m_job.notes.add(scan.notes, path);
    if (showsFields)
        withFile(path, [&] { requireExportedChannel(scan.fields, ownOutput(options)); });
    m_scan.load(scan);
    m_scan.setFilter(
        {.clip = options.clip,
         .toBox = options.view == SequenceView::Scan ? Pose() : m_job.scans.toWorld(index, scan)});
    if (m_job.sensor.panorama && options.view == SequenceView::Scan)
        m_scan.setView(options.image);
    else
        m_scan.setView(m_job.sensor, options.image);
    for (const std::string& note : m_scan.plan().notes) {
        if (std::count(m_job.sensor.notes.begin(), m_job.sensor.notes.end(), note) == 0)
            m_job.notes.add({note}, path);
    }
}

// It may lie before the frames that are exported. Before the first scan of all, it is an empty cloud.
void ScanImager::viewEarlierScan(std::int64_t index, std::int64_t gap, const Pose& pose)
{
    const ScanSource& whole = m_job.scans.whole();
    const std::int64_t earlier = m_job.scans.firstInWhole + index - gap;
    const PointCloud scan = earlier < 0 ? PointCloud::withSize(0) : whole.read(earlier, Labels::Skip);
    m_other.load(scan);
    m_other.setFilter(
        {.clip = m_job.options.clip, .toBox = earlier < 0 ? Pose() : whole.toWorld(earlier, scan)});
    if (earlier < 0 ||
        whole.poses[earlier] == m_job.scans.poses[index]) // from where it was taken, it keeps its rings too
        m_other.setView(m_job.sensor, m_job.options.image);
    else
        m_other.setView(ViewPlan{m_job.sensor.model, whole.toWorld(earlier, scan).inverse() * pose});
    m_other.accumulate();
}

// The scan's own image, with the comparisons as its first fields.
HostImage ScanImager::compare(std::int64_t index, const Pose& pose)
{
    const bool residual = m_job.options.view == SequenceView::Residual;
    const std::vector<std::string> names = comparisonChannels(m_job.options);
    HostImage image = m_scan.image(m_job.parts);
    std::vector<Field> fields(names.size());
    for (size_t i = 0; i < names.size(); ++i) {
        if (residual)
            viewEarlierScan(index, m_job.options.gaps[i], pose);
        m_compared.backend().run(CompareImages{
            residual ? Comparison::Residual : Comparison::Difference, m_scan.depth().image(),
            m_other.depth().image(), emptyComparison(m_job.options), m_compared.resize(image.range.size())});
        fields[i] = Field::wrap(names[i], m_compared.download());
    }
    image.points.fields.insert(image.points.fields.begin(), fields.begin(), fields.end());
    image.poseInWorld = pose;
    return image;
}

} // namespace rangeloom
