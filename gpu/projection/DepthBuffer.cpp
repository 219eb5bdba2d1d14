#include "gpu/projection/DepthBuffer.h"

#include "gpu/projection/LayersStage.h"
#include "gpu/projection/StoreTableStage.h"
#include "gpu/projection/StridedStage.h"

namespace rangeloom {
namespace {

template <class T>
const T* stored(DeviceArray<T>& table, std::span<const T> values)
{
    table.resize(std::ssize(values));
    for (size_t first = 0; first < values.size(); first += StoreTable<T>::most) {
        StoreTable<T> stage{
            {}, int(std::min<size_t>(StoreTable<T>::most, values.size() - first)), table.data() + first};
        std::copy_n(&values[first], stage.count, stage.values);
        table.backend().run(stage);
    }
    return table.data();
}

// Null for a single value, which travels with each kernel's arguments.
template <class T>
const T* storedTable(DeviceArray<T>& table, std::span<const T> values)
{
    return values.size() == 1 ? nullptr : stored(table, values);
}

} // namespace

DepthBuffer::DepthBuffer(Backend& backend)
    : m_backend(&backend), m_keys(backend), m_counters(backend), m_scratch(backend), m_table(backend),
      m_frames(backend), m_exactFrames(backend), m_traversal(backend), m_unwantedRanges(backend),
      m_unwantedIndices(backend)
{
}

void DepthBuffer::project(const DeviceCloud& cloud, const Projection& projection)
{
    start(projection, projection.layers, cloud.size(), 0);
    setSource({cloud.points(), {}, {}});
    accumulateResident({});
}

void DepthBuffer::project(const BoundedCloud& cloud, const Projection& projection, StridedFloats intensity)
{
    projectGroup(cloud, projection, {&projection.frame, 1}, intensity);
}

int DepthBuffer::mostViews(const BoundedCloud& cloud, const Projection& projection) const
{
    return cloud.index() && projection.suitsIndex()
               ? IndexTraversal::mostViews(*m_backend, *cloud.index(), projection)
               : 1;
}

void DepthBuffer::projectGroup(const BoundedCloud& cloud, const Projection& model,
                               std::span<const SensorFrame> frames, StridedFloats intensity)
{
    Projection projection = model;
    projection.frame = frames[0];
    if (!cloud.index())
        return projectInFileOrder(cloud, projection, intensity);
    if (!projection.suitsIndex()) {
        setImages(projection, projection.layers, 1);
        m_backend->run(Clear{m_images, nullptr, 0});
        setSource(cloud.points(), intensity, cloud.leftOut());
        return accumulateLayers(m_resident);
    }
    LeafCache* cache = &cloud.backend() == m_backend ? cloud.cache() : nullptr;
    setImages(projection, int(frames.size()), 1);
    setSource(cloud.points(), intensity, cloud.leftOut());
    m_resident.only.points.cached = cache ? cache->cached() : CachedLeaves();
    m_resident.frames = storedTable(m_frames, frames);
    m_traversal.project({*cloud.index(), cache, cloud.leftOut(), {projection, m_resident.frames}, m_images});
}

void DepthBuffer::projectInFileOrder(const BoundedCloud& cloud, const Projection& projection,
                                     StridedFloats intensity)
{
    // With fewer, the tiles hold empty pixels and reject nothing.
    constexpr std::int64_t pointsToFillPixel = 100;
    Accumulate stage{};
    int scratchCount = 0;
    if (projection.kind == ProjectionKind::Pinhole || projection.maxSquared < infinity) {
        stage.boxes = cloud.boxes();
        stage.visible = m_scratch.resize(1 + cloud.points().blocks());
        scratchCount = 1;
    } else if (m_backend->isCuda() && projection.kind == ProjectionKind::Even &&
               cloud.size() >= pointsToFillPixel * projection.pixels() && cloud.isUnordered()) {
        scratchCount = tileRounds * tilesFor(projection.pixels());
        stage.tileDepths = m_scratch.resize(scratchCount);
    }
    start(projection, projection.layers, cloud.size(), scratchCount);
    setSource(cloud.points(), intensity, cloud.leftOut());
    accumulateResident(stage);
}

void DepthBuffer::project(const CloudPieces& pieces, std::int64_t points, const Projection& projection)
{
    start(projection, projection.layers, points, 0);
    for (int layer = 0; layer < projection.layers; ++layer) {
        pieces([&](const PointArrays& piece, std::int64_t first) {
            const ResidentSource source{{{piece, {}, {}}, {}, projection.frame, std::uint32_t(first)}};
            if (projection.suitsTunedKernels())
                m_backend->run(Accumulate{piece, projection, m_images, m_teams, source.only.firstIndex});
            else
                m_backend->run(
                    AccumulateLayers<ResidentSource>{source, piece.count, projection, m_images, layer});
        });
    }
    mergeCopies();
    setSource({{nullptr, nullptr, nullptr, points}, {}, {}});
}

void DepthBuffer::setSource(const HeldPoints& points, StridedFloats intensity, PointRange leftOut)
{
    m_isResident = true;
    m_resident = {{points, intensity, m_projection.frame}, nullptr, leftOut};
    m_mostPoints = points.count;
}

// `stage` has its short cuts, and nothing else.
void DepthBuffer::accumulateResident(Accumulate stage)
{
    if (!m_projection.suitsTunedKernels())
        return accumulateLayers(m_resident);
    stage.points = image().points;
    stage.projection = m_projection;
    stage.target = m_images;
    stage.teams = m_teams;
    stage.leftOut = m_resident.leftOut;
    m_backend->run(stage);
    mergeCopies();
}

template <class Sources>
void DepthBuffer::accumulateLayers(const Sources& sources)
{
    for (int layer = 0; layer < m_projection.layers; ++layer)
        m_backend->run(AccumulateLayers<Sources>{sources, m_mostPoints, m_projection, m_images, layer});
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
    setImages(projection, images, m_backend->isCuda() ? 1 : m_teams);
    m_backend->run(Clear{m_images, m_scratch.data(), scratchCount});
}

void DepthBuffer::setImages(const Projection& projection, int images, int copies)
{
    m_images = {m_keys.resize(std::int64_t(copies) * images * projection.pixels()),
                m_counters.resize(std::int64_t(images) * 2 * counterSlots), copies, images,
                projection.pixels()};
    m_projection = projection;
    m_countersAreUsed = false;
}

void DepthBuffer::accumulate(std::span<const ImageSource<StridedPoints>> sources, std::int32_t* pixels)
{
    m_strided = {sources[0], storedTable(m_table, sources)};
    for (const ImageSource<StridedPoints>& source : sources)
        m_mostPoints = std::max(m_mostPoints, source.points.count);
    if (!m_projection.suitsTunedKernels()) {
        accumulateLayers(m_strided);
        if (pixels)
            m_backend->run(
                LocatePoints<StridedSources>{m_strided, m_images.images, m_mostPoints, m_projection, pixels});
        return;
    }
    const int teams = std::min(m_teams, m_backend->teamsFor(m_mostPoints, m_images.pixels, m_images.images));
    m_backend->run(AccumulateStrided{m_strided, m_projection, m_images, teams, pixels,
                                     PixelSplitter::of(m_projection.width)});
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

void DepthBuffer::resolve(const ImagesView& out, std::span<const ExactFrame> frames)
{
    zeroResolveCounters();
    if (out.xyz || out.x || out.y || out.z) // so that a later call with poses allocates nothing
        m_exactFrames.resize(m_images.images);
    const ExactFrame* exact = frames.empty() ? nullptr : stored(m_exactFrames, frames);
    ImagesView arrays = out;
    arrays.planeStride = out.planeStride > 0 ? out.planeStride : m_images.pixels;
    arrays.range = out.range ? out.range : m_unwantedRanges.resize(m_images.images * arrays.planeStride);
    arrays.index = out.index ? out.index : m_unwantedIndices.resize(m_images.keysPerCopy());
    if (m_isResident)
        m_backend->run(
            Resolve<ResidentSource>{m_resident, m_mostPoints, m_projection, m_images, arrays, exact});
    else
        m_backend->run(
            Resolve<StridedSources>{m_strided, m_mostPoints, m_projection, m_images, arrays, exact});
}

SharedArray<std::int32_t> DepthBuffer::places() const
{
    const SharedArray<Key> keys(m_images.keysPerCopy());
    m_backend->download(keys.data(), m_images.keys, keys.bytes());
    SharedArray<std::int32_t> places(keys.size());
    std::transform(keys.begin(), keys.end(), places.begin(), indexOf);
    return places;
}

DepthBuffer::Totals DepthBuffer::totals() const
{
    std::array<Counters, size_t(2) * counterSlots> slots{};
    Counters sum{};
    for (int layer = 0; layer < m_projection.layers; ++layer) {
        m_backend->download(slots.data(), m_images.accumulateCounters(layer), sizeof(slots));
        sum.add(sumCounters(slots.data()));
    }
    const std::int64_t points = m_resident.only.points.count;
    return {countsOf(sum, points, m_resident.padding()), sum.values,
            sum.pointsRead == 0 ? 1 : std::min(1.0, double(sum.pointsRead) / double(points))};
}

} // namespace rangeloom
