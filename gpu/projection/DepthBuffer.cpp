#include "gpu/projection/DepthBuffer.h"

#include "gpu/projection/LayersStage.h"
#include "gpu/projection/StridedStage.h"

namespace rangeloom {

DepthBuffer::DepthBuffer(Backend& backend)
    : m_backend(&backend), m_keys(backend), m_counters(backend), m_scratch(backend), m_table(backend),
      m_unwantedRanges(backend), m_unwantedIndices(backend)
{
}

void DepthBuffer::project(const DeviceCloud& cloud, const Projection& projection)
{
    run({cloud.points(), projection}, 0, {});
}

void DepthBuffer::project(const BoundedCloud& bounded, const Projection& projection, StridedFloats intensity)
{
    constexpr std::int64_t pointsToFillPixel =
        100; // with fewer, the tiles hold empty pixels and reject nothing
    Accumulate stage{bounded.cloud().points(), projection};
    int scratchCount = 0;
    if (projection.kind == ProjectionKind::Pinhole || projection.maxSquared < infinity) {
        stage.boxes = bounded.boxes();
        stage.visible = m_scratch.resize(1 + stage.points.blocks());
        scratchCount = 1;
    } else if (m_backend->isCuda() && projection.kind == ProjectionKind::Even &&
               stage.points.count >= pointsToFillPixel * projection.pixels() && bounded.isUnordered()) {
        scratchCount = tileRounds * tilesFor(projection.pixels());
        stage.tileDepths = m_scratch.resize(scratchCount);
    }
    run(stage, scratchCount, intensity);
}

void DepthBuffer::run(Accumulate stage, int scratchCount, StridedFloats intensity)
{
    start(stage.projection, stage.projection.layers, stage.points.count, scratchCount);
    m_isResident = true;
    m_resident = {{stage.points, intensity, stage.projection.frame}};
    m_mostPoints = stage.points.count;
    if (!m_projection.suitsTunedKernels())
        return m_backend->run(
            AccumulateLayers<ResidentSource>{m_resident, m_mostPoints, m_projection, m_images});
    stage.target = m_images;
    stage.teams = m_teams;
    m_backend->run(stage);
    mergeCopies();
}

void DepthBuffer::clear(const Projection& projection, int images, std::int64_t points)
{
    start(projection, images, points, 0);
    m_isResident = false;
    m_strided = {};
    m_mostPoints = 0;
}

void DepthBuffer::start(const Projection& projection, int images, std::int64_t points, int scratchCount)
{
    m_teams = projection.suitsTunedKernels() ? m_backend->teamsFor(points, projection.pixels(), images) : 1;
    const int copies = m_backend->isCuda() ? 1 : m_teams;
    m_images = {m_keys.resize(std::int64_t(copies) * images * projection.pixels()),
                m_counters.resize(std::int64_t(images) * 2 * counterSlots), copies, images,
                projection.pixels()};
    m_projection = projection;
    m_countersAreUsed = false;
    m_backend->run(Clear{m_images, m_scratch.data(), scratchCount});
}

void DepthBuffer::accumulate(std::span<const ImageSource<StridedPoints>> sources)
{
    m_strided = {sources[0], sources.size() > 1 ? m_table.resize(std::ssize(sources)) : nullptr};
    for (size_t first = 0; m_strided.table && first < sources.size(); first += StoreSources::most) {
        StoreSources stage{
            {}, int(std::min<size_t>(StoreSources::most, sources.size() - first)), m_table.data() + first};
        std::copy_n(&sources[first], stage.count, stage.sources);
        m_backend->run(stage);
    }
    for (const ImageSource<StridedPoints>& source : sources)
        m_mostPoints = std::max(m_mostPoints, source.points.count);
    if (!m_projection.suitsTunedKernels())
        return m_backend->run(
            AccumulateLayers<StridedSources>{m_strided, m_mostPoints, m_projection, m_images});
    const int teams = std::min(m_teams, m_backend->teamsFor(m_mostPoints, m_images.pixels, m_images.images));
    m_backend->run(AccumulateStrided{m_strided, m_projection, m_images, teams});
    if (teams > 1)
        mergeCopies();
}

void DepthBuffer::mergeCopies()
{
    if (m_images.copies > 1)
        m_backend->run(MergeCopies{m_images});
}

void DepthBuffer::zeroResolveCounters()
{
    if (std::exchange(m_countersAreUsed, true)) { // otherwise they are still as Clear left them
        for (int image = 0; image < m_images.images; ++image)
            m_backend->fill(m_images.resolveCounters(image), 0, counterSlots * sizeof(Counters));
    }
}

Counters* DepthBuffer::takeResolveCounters()
{
    zeroResolveCounters();
    return m_images.resolveCounters(0);
}

void DepthBuffer::resolve(const ImagesView& out)
{
    zeroResolveCounters();
    ImagesView arrays = out;
    arrays.planeStride = out.planeStride > 0 ? out.planeStride : m_images.pixels;
    arrays.range = out.range ? out.range : m_unwantedRanges.resize(m_images.images * arrays.planeStride);
    arrays.index = out.index ? out.index : m_unwantedIndices.resize(m_images.keysPerCopy());
    if (m_isResident)
        m_backend->run(Resolve<ResidentSource>{m_resident, m_mostPoints, m_projection, m_images, arrays});
    else
        m_backend->run(Resolve<StridedSources>{m_strided, m_mostPoints, m_projection, m_images, arrays});
}

DepthBuffer::Totals DepthBuffer::totals() const
{
    std::array<Counters, size_t(2) * counterSlots> slots{};
    Counters sum{};
    for (int layer = 0; layer < m_projection.layers; ++layer) {
        m_backend->download(slots.data(), m_images.accumulateCounters(layer), sizeof(slots));
        sum.add(sumCounters(slots.data()));
    }
    return {countsOf(sum, m_resident.only.points.count, m_resident.padding()), sum.values};
}

} // namespace rangeloom
