#include "pipeline/live/FrameRenderer.h"

#include "gpu/render/TexelsStage.h"

namespace rangeloom {
namespace {

void resolveImage(CloudProjector& projector, int layer, ColourSource colours, Texel* texels)
{
    colours.sensor = projector.depth().heldImage(layer);
    projector.cloud().backend().run(ResolveTexels{colours, texels, projector.depth().takeResolveCounters()});
}

} // namespace

FrameRenderer::FrameRenderer(std::shared_ptr<Backend> backend, DocumentPtr document, const Progress& progress)
    : m_backend(std::move(backend)), m_document(std::move(document)), m_progress(progress.quiet()),
      m_main(*m_backend), m_scan(*m_backend), m_leftOut(*m_backend), m_view(*m_backend),
      m_scanView(*m_backend), m_viewColours(*m_backend), m_imageColours(*m_backend),
      m_scanColours(*m_backend), m_removed(*m_backend), m_picked(*m_backend)
{
    if (m_document->scene) {
        m_loadTimes.load = m_backend->timeMs([&] { m_main.load(*m_document->scene, progress); });
    } else {
        m_loadTimes.load = m_document->loadMs;
        m_loadTimes.upload = m_backend->timeMs([&] { m_main.load(m_document->map.cloud); });
    }
    if (m_document->mapIsOfScans())
        m_mapPoses = m_document->sequence->poses;
    m_picked.resize(1);
    forgetIndex();
    m_frame.bands = m_document->comparesScans() ? 3 : 1;
}

template <class Work>
void FrameRenderer::timed(std::vector<Span>& spans, const Work& work)
{
    const int from = m_backend->stamp();
    work();
    spans.push_back({from, m_backend->stamp()});
}

// For new points in m_main.
void FrameRenderer::forgetIndex()
{
    m_indexing.reset();
    // A smaller cloud may be a sweep, whose rings need the file's order. Scans that play are each seen once.
    const bool stays = !m_document->sequence || m_document->comparesScans();
    constexpr std::int64_t usualPixels = 700'000; // of the 3D view, and of a map's range image
    const std::int64_t points = m_main.cloud().size();
    const bool pays = stays && points > limits::sweepPoints && indexPays(*m_backend, points, usualPixels);
    m_frame.index = pays ? IndexState::Building : IndexState::None;
}

void FrameRenderer::startIndexing(const std::function<void()>& whenDone)
{
    if (m_frame.index == IndexState::Building && !m_indexing)
        m_indexing.emplace(m_main.cloud().device(), whenDone);
}

// True if the points have new places, which outdates all keys.
bool FrameRenderer::takeIndex()
{
    const std::optional<BackgroundIndex::Result> built = m_indexing ? m_indexing->take() : std::nullopt;
    if (!built)
        return false;
    m_indexing.reset();
    m_frame.index = IndexState::None;
    m_frame.indexFailure = built->failure;
    if (!built->index)
        return false;
    m_frame.times.index = built->ms;
    m_frame.index = built->index->hasLeavesOnHost() ? IndexState::ReadyOnHost : IndexState::Ready;
    m_main.adopt(built->index);
    return true;
}

void FrameRenderer::loadPoints(const LiveRequest& request, const std::optional<LiveRequest>& before)
{
    m_pointsChanged = !before;
    loadMap(request, before);
    if (m_document->sequence && (!before || request.scan != before->scan)) {
        const Stopwatch watch;
        const PointCloud scan = m_document->sequence->read(request.scan);
        m_frame.times.load = watch.ms();
        const bool beside = m_document->comparesScans();
        m_frame.times.upload = m_backend->timeMs([&] { (beside ? m_scan : m_main).load(scan); });
        m_scanColours.forget();
        if (!beside) {
            m_viewColours.forget();
            m_imageColours.forget();
        }
        m_pointsChanged = true;
    }
    if (m_pointsChanged) {
        m_frame.bounds = m_main.cloud().device().bounds();
        m_frame.channels = channelNames(m_main.cloud().host().fields);
    }
}

void FrameRenderer::setView(const LiveRequest& request)
{
    ImageOptions options = request.options;
    if (!m_document->sequence) {
        m_main.setView(options);
    } else if (!m_document->comparesScans()) {
        const FittedSensor sensor = m_document->fitter->fit(options, m_progress);
        sensor.panorama ? m_main.setView(options) : m_main.setView(sensor, options);
    } else {
        // Here a pose moves the sensor in the map. The scan is always seen from where it was taken.
        const std::optional<Pose> given = std::exchange(options.pose, std::nullopt);
        FittedSensor sensor = m_document->fitter->fit(options, m_progress);
        if (sensor.panorama) { // a survey's scan has its own, if three of those fit
            m_scan.setView(options);
            if (const ViewPlan& own = m_scan.plan();
                m_frame.bands * own.model.pixels() <= limits::imagePixels)
                sensor = {own.model, own.rowsReason, own.notes};
        }
        checkComparable(sensor.model);
        if (m_frame.bands * sensor.model.pixels() > limits::imagePixels)
            fail("three images of this size are past the limit of {} pixels", countText(limits::imagePixels));
        m_scan.setView(sensor, options);
        const Pose ofScan = editedPose(*m_document->sequence, request.poseEdits, request.scan);
        const Pose pose = given.value_or(sensorInWorld(m_scan.plan(), m_scan.cloud().host(), ofScan));
        m_frame.sensorOnScan = sensorInWorld(m_scan.plan(), m_scan.cloud().host(), {});
        m_main.setView(ViewPlan{sensor.model, pose, {}, sensor.rowsReason, sensor.notes});
    }
    m_frame.plan = m_main.plan();
}

Pose FrameRenderer::scanToWorld() const
{
    return m_main.plan().pose * m_scan.plan().pose.inverse();
}

void FrameRenderer::projectView(const LiveRequest& request)
{
    const Viewport& port = request.viewport;
    const auto draw = [&](DepthBuffer& view, const LoadedCloud& cloud, const Pose& camera) {
        view.project(cloud.device(),
                     pinholeProjection(camera, cloud.origin(), port.width, port.height, port.focalPx));
    };
    draw(m_view, m_main.cloud(), port.camera);
    if (m_document->comparesScans())
        draw(m_scanView, m_scan.cloud(), scanToWorld().inverse() * port.camera);
}

const LiveFrame& FrameRenderer::project(const LiveRequest& request)
{
    const std::optional<LiveRequest> before = std::exchange(m_done, std::nullopt);
    const auto changed = [&](auto member) { return !before || request.*member != *before.*member; };
    m_frame.times = std::exchange(m_loadTimes, {});
    m_frame.request = request;
    m_onlyScanChanged =
        m_document->sequence && !changed(&LiveRequest::options) && !changed(&LiveRequest::imageChannel);
    m_imageSpans.clear();
    m_viewSpans.clear();
    loadPoints(request, before);
    const bool reordered = takeIndex();

    const bool planChanged =
        m_pointsChanged || changed(&LiveRequest::options) || changed(&LiveRequest::poseEdits);
    if (planChanged)
        setView(request);
    m_frame.layer = std::clamp(request.layer, 0, m_frame.plan.model.layers - 1);
    m_projectsImage = planChanged || reordered || request.continuous;
    if (m_projectsImage) {
        timed(m_imageSpans, [&] {
            m_main.accumulate();
            if (m_document->comparesScans())
                m_scan.accumulate();
        });
    }
    const bool visible = request.viewport.width > 0 && request.viewport.height > 0;
    const bool reproject = m_pointsChanged || reordered || changed(&LiveRequest::viewport) ||
                           request.continuous || (planChanged && m_document->comparesScans());
    m_projectsView = visible && reproject;
    if (m_projectsView)
        timed(m_viewSpans, [&] { projectView(request); });

    m_imageColours.choose(m_main.cloud(), request.imageChannel);
    m_viewColours.choose(m_main.cloud(), request.viewChannel);
    m_viewColours.sampleLimits(m_main.depth().heldImage());
    if (m_document->comparesScans())
        m_scanColours.choose(m_scan.cloud(), m_imageColours.legend().channel);
    const bool recolour = changed(&LiveRequest::cleaned) || changed(&LiveRequest::forceCopy);
    const bool followsSensor = m_viewColours.source().kind == ColourSource::Range ||
                               m_viewColours.source().kind == ColourSource::Status;
    m_frame.imageIsNew =
        m_projectsImage || recolour || changed(&LiveRequest::imageChannel) || changed(&LiveRequest::layer);
    m_frame.viewIsNew = visible && (reproject || recolour || changed(&LiveRequest::viewChannel) ||
                                    changed(&LiveRequest::pointPx) || (planChanged && followsSensor));
    return m_frame;
}

void FrameRenderer::resolve(Texel* image, Texel* view)
{
    const LiveRequest& request = m_frame.request;
    const auto withRemoved = [&](ColourSource colours) {
        colours.sensor = m_main.depth().heldImage();
        colours.removed = request.cleaned ? m_removed.data() : nullptr;
        return colours;
    };
    const bool compares = m_document->comparesScans();
    if (m_frame.imageIsNew) {
        timed(m_imageSpans, [&] {
            const std::int64_t pixels = m_frame.plan.model.pixels();
            resolveImage(m_main, m_frame.layer, withRemoved(m_imageColours.source()),
                         image + (compares ? MapBand * pixels : 0));
            if (compares) {
                resolveImage(m_scan, m_frame.layer, m_scanColours.source(), image + ScanBand * pixels);
                m_backend->run(DifferenceTexels{m_scan.depth().image(), m_main.depth().image(),
                                                image + DifferenceBand * pixels});
            }
        });
    }
    if (m_frame.viewIsNew) {
        timed(m_viewSpans, [&] {
            m_backend->run(ResolveView{m_view.image().keys, compares ? m_scanView.image().keys : nullptr,
                                       request.viewport.width, request.viewport.height, request.pointPx,
                                       withRemoved(m_viewColours.source()), view});
        });
    }
}

LiveFrame FrameRenderer::finish()
{
    const auto total = [&](const std::vector<Span>& spans) {
        std::optional<double> ms;
        for (const Span& span : spans)
            ms = ms.value_or(0) + m_backend->msBetween(span.from, span.to);
        return ms;
    };
    m_frame.times.project =
        m_projectsImage ? total(m_imageSpans) : std::nullopt; // recolouring alone is not projecting
    m_frame.times.view = total(m_viewSpans);
    m_frame.viewLegend = m_viewColours.legend();
    if (m_projectsView)
        m_frame.viewShareRead = m_main.cloud().device().index() ? m_view.totals().shareRead : 1;
    if (m_frame.imageIsNew) {
        const DepthBuffer::Totals totals = m_main.depth().totals();
        m_frame.imageShareRead = totals.shareRead;
        m_frame.counts =
            m_frame.plan.model.layers > 1 ? m_main.counts() : totals.counts; // the texels are of one layer
        m_frame.counts = withoutLeftOut(m_frame.counts);
        const ColourLimits before = std::exchange(m_frame.imageLegend, m_imageColours.legend()).limits;
        // A map reaches much further than the scan that it is compared with.
        const bool scanLimits =
            m_document->comparesScans() && m_imageColours.source().kind == ColourSource::Range;
        const ValueRange values = scanLimits ? m_scan.depth().totals().values : totals.values;
        m_frame.imageLegend.limits =
            values.empty() ? ColourLimits() : ColourLimits{values.low(), values.high()};
        // From scan to scan the limits only widen, so that the colours do not flicker.
        if (ColourLimits& limits = m_frame.imageLegend.limits;
            m_onlyScanChanged && m_imageColours.source().kind == ColourSource::Range)
            limits = {std::min(limits.low, before.low), std::max(limits.high, before.high)};
    }
    m_done = m_frame.request;
    return m_frame;
}

} // namespace rangeloom
