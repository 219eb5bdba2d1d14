#include "pipeline/image/CloudProjector.h"

#include "gpu/projection/ResolveStage.h"

namespace rangeloom {

CloudProjector::CloudProjector(Backend& backend)
    : m_cloud(backend), m_filtered(backend), m_planner(std::in_place, m_cloud), m_tables(backend),
      m_depth(backend), m_range(backend), m_index(backend)
{
}

void CloudProjector::load(const PointCloud& cloud)
{
    forgetView();
    m_cloud.load(cloud);
}

void CloudProjector::load(const SceneSpec& scene, const Progress& progress)
{
    forgetView();
    m_cloud.load(scene, progress);
}

void CloudProjector::load(const std::function<void(DeviceCloud&)>& fill)
{
    forgetView();
    m_cloud.load(fill);
}

void CloudProjector::load(std::shared_ptr<const StreamedCloud> file, const Progress& progress)
{
    forgetView();
    m_cloud.load(std::move(file), progress);
}

BoundedCloud& CloudProjector::changePoints()
{
    m_isResolved = false;
    return m_cloud.device();
}

void CloudProjector::buildIndex(const Progress& progress)
{
    BoundedCloud& whole = changePoints();
    (m_filter.passesAll() ? whole : m_filtered.copyOf(whole, m_filter)).buildIndex(progress);
}

void CloudProjector::setFilter(const PointFilter& filter)
{
    m_isResolved &= filter == m_filter;
    m_filter = filter;
}

void CloudProjector::forgetView()
{
    m_filtered.forget();
    m_planner.emplace(m_cloud);
    m_projection.reset();
    m_isResolved = false;
}

void CloudProjector::setView(ViewPlan plan)
{
    m_projection = m_tables.make(plan.model, plan.pose, m_cloud.origin(), plan.given);
    m_plan = std::move(plan);
    m_isResolved = false;
}

const Projection& CloudProjector::projection() const
{
    if (!m_projection)
        fail<UsageError>("no view of the cloud has been set");
    return *m_projection;
}

HostImage CloudProjector::image(const ImageParts& parts)
{
    project();
    return download(parts);
}

void CloudProjector::accumulate()
{
    m_isResolved = false;
    m_dropped = 0;
    if (m_filter.passesAll()) {
        m_filtered.forget();
        m_cloud.project(m_depth, projection());
    } else if (m_cloud.isStreamed()) {
        m_depth.project([this](const PieceVisitor& visit) { forEachPassingPiece(visit); }, m_cloud.size(),
                        projection());
    } else {
        m_depth.project(passingPoints(), projection());
        m_dropped = m_filtered.dropped();
    }
}

void CloudProjector::forEachPassingPiece(const PieceVisitor& visit)
{
    if (m_filter.passesAll())
        return m_cloud.forEachPiece(visit);
    DeviceCloud passing(m_cloud.backend());
    m_dropped = 0;
    m_cloud.forEachPiece([&](const PointArrays& piece, std::int64_t first) {
        m_dropped += m_filtered.copyPassing({piece, {}, {}}, m_cloud.origin(),
                                            m_filter.ofPart({first, piece.count}), passing);
        visit(passing.points(), first);
    });
}

DepthBuffer::Totals CloudProjector::totals() const
{
    DepthBuffer::Totals totals = m_depth.totals();
    totals.counts.invalid -= m_dropped; // they have no return in the filtered copy
    totals.counts.outside += m_dropped;
    return totals;
}

void CloudProjector::project()
{
    accumulate();
    resolve();
}

void CloudProjector::resolve()
{
    m_depth.resolve({.range = m_range.resize(m_plan.model.pixelsOfAllLayers()),
                     .index = m_index.resize(m_plan.model.pixelsOfAllLayers())});
    m_isResolved = true;
}

Counts CloudProjector::counts()
{
    resolve();
    return totals().counts;
}

HostImage CloudProjector::download(const ImageParts& parts)
{
    if (!m_isResolved)
        project();
    HostImage image{m_plan.model, m_plan.pose, totals().counts, m_range.download(), m_index.download()};
    if (parts.points)
        image.points = m_cloud.winners(m_depth, image.index);
    image.points.las = m_cloud.host().las;
    if (!parts.normals && !parts.pixels)
        return image;
    if (m_cloud.isStreamed()) {
        addStreamedParts(image, parts);
        return image;
    }

    DeviceArray<float> normals(m_cloud.backend());
    DeviceArray<std::int32_t> pixels(m_cloud.backend());
    m_depth.resolve({.range = m_range.data(),
                     .index = m_index.data(),
                     .normals = parts.normals ? normals.resize(3 * m_range.size()) : nullptr,
                     .pixels = parts.pixels ? pixels.resize(2 * m_cloud.size()) : nullptr});
    if (parts.normals)
        image.normals = normals.download();
    if (parts.pixels)
        image.pixels = pixels.download();
    return image;
}

void CloudProjector::addStreamedParts(HostImage& image, const ImageParts& parts)
{
    Backend& backend = m_cloud.backend();
    if (parts.normals) { // the winners alone give the same image
        CloudProjector winners(backend);
        winners.load(parts.points ? image.points : m_cloud.sample(image.index));
        winners.setView(m_plan);
        image.normals = winners.image({.normals = true}).normals;
    }
    if (!parts.pixels)
        return;
    image.pixels = SharedArray<std::int32_t>(2 * m_cloud.size());
    DeviceArray<std::int32_t> pixels(backend);
    forEachPassingPiece([&](const PointArrays& piece, std::int64_t first) {
        backend.run(LocatePoints<ResidentSource>{{{{piece, {}, {}}, {}, projection().frame}},
                                                 1,
                                                 piece.count,
                                                 projection(),
                                                 pixels.resize(2 * piece.count)});
        backend.download(image.pixels.data() + 2 * first, pixels.data(),
                         pixels.size() * std::int64_t(sizeof(std::int32_t)));
    });
}

} // namespace rangeloom
