#include "pipeline/live/FrameRenderer.h"

#include "gpu/render/TexelsStage.h"

namespace rangeloom {
namespace {

void resolveImage(ShownCloud& cloud, int layer, Texel* texels)
{
    cloud.cloud().backend().run(
        ResolveTexels{cloud.imageSource(layer), texels, cloud.projector().depth().takeResolveCounters()});
}

} // namespace

FrameRenderer::FrameRenderer(std::shared_ptr<Backend> backend, DocumentPtr document, const Progress& progress)
    : m_backend(std::move(backend)), m_document(std::move(document)), m_progress(progress.quiet()),
      m_main(*m_backend, m_document->classes.get()), m_scan(*m_backend, m_document->classes.get()),
      m_leftOut(*m_backend), m_picked(*m_backend)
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
    constexpr std::int64_t usualPixels = 700'000; // of the 3D view, and of a map's range image
    const std::int64_t points = m_main.cloud().size();
    const bool pays = !m_document->playsScansAlone() && points > limits::sweepPoints &&
                      indexPays(*m_backend, points, usualPixels);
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
    m_main.projector().adopt(built->index);
    return true;
}

void FrameRenderer::loadPoints(const LiveRequest& request, const std::optional<LiveRequest>& before)
{
    m_pointsChanged = !before;
    moveMap(request, before);
    if (m_document->sequence && (!before || request.scan != before->scan)) {
        const Stopwatch watch;
        const PointCloud scan = m_document->sequence->read(request.scan);
        m_frame.times.load = watch.ms();
        const bool beside = m_document->comparesScans();
        m_frame.times.upload = m_backend->timeMs([&] { (beside ? m_scan : m_main).load(scan); });
        m_pointsChanged = true;
    }
    if (m_pointsChanged) {
        m_frame.bounds = m_main.cloud().device().bounds();
        m_frame.channels = imageChannelsOf(*m_document, m_main.cloud().host().fields);
    }
}

void FrameRenderer::setView(const LiveRequest& request)
{
    CloudProjector &main = m_main.projector(), &scan = m_scan.projector();
    ImageOptions options = request.options;
    if (!m_document->sequence) {
        main.setView(options);
    } else if (!m_document->comparesScans()) {
        const FittedSensor sensor = m_document->fitter->fit(options, m_progress);
        sensor.panorama ? main.setView(options) : main.setView(sensor, options);
    } else {
        // Here a pose moves the sensor in the map. The scan is always seen from where it was taken.
        const std::optional<Pose> given = std::exchange(options.pose, std::nullopt);
        FittedSensor sensor = m_document->fitter->fit(options, m_progress);
        if (sensor.panorama) { // a survey's scan has its own, if three of those fit
            scan.setView(options);
            if (const ViewPlan& own = scan.plan(); m_frame.bands * own.model.pixels() <= limits::imagePixels)
                sensor = {own.model, own.rowsReason, own.notes};
        }
        checkComparable(sensor.model);
        if (m_frame.bands * sensor.model.pixels() > limits::imagePixels)
            fail("three images of this size are past the limit of {} pixels", countText(limits::imagePixels));
        scan.setView(sensor, options);
        const Pose ofScan = editedPose(*m_document->sequence, request.edits.poses, request.scan);
        const Pose pose = given.value_or(sensorInWorld(scan.plan(), scan.cloud().host(), ofScan));
        m_frame.sensorOnScan = sensorInWorld(scan.plan(), scan.cloud().host(), {});
        main.setView(ViewPlan{sensor.model, pose, {}, sensor.rowsReason, sensor.notes});
    }
    m_frame.plan = main.plan();
}

const LiveFrame& FrameRenderer::project(const LiveRequest& request, Pictures wanted)
{
    const std::optional<LiveRequest> before = std::exchange(m_done, std::nullopt);
    const auto changed = [&](auto member) { return !before || request.*member != *before.*member; };
    const bool compares = m_document->comparesScans();
    m_frame.times = std::exchange(m_loadTimes, {});
    m_frame.request = request;
    m_keepsImageScale = m_document->sequence && before && !changed(&LiveRequest::options) &&
                        !changed(&LiveRequest::imageChannel) && request.edits.clip == before->edits.clip;
    m_imageSpans.clear();
    m_viewSpans.clear();
    loadPoints(request, before);
    const bool redoesAll = takeIndex() || m_pointsChanged || request.continuous;

    const bool planChanged = !before || m_pointsChanged || changed(&LiveRequest::options) ||
                             request.edits.poses != before->edits.poses;
    if (planChanged)
        setView(request);
    m_frame.layer = std::clamp(request.layer, 0, m_frame.plan.model.layers - 1);
    const ShownCloud::Outdated outdated = showClouds(request);
    m_projectsImage = redoesAll || planChanged || outdated.imagePoints;
    if (m_projectsImage) {
        timed(m_imageSpans, [&] {
            m_main.projector().accumulate();
            if (compares)
                m_scan.projector().accumulate();
        });
    }
    const bool visible = request.viewport.width > 0 && request.viewport.height > 0;
    m_projectsView = visible && (redoesAll || outdated.viewPoints || changed(&LiveRequest::viewport) ||
                                 (planChanged && compares));
    if (m_projectsView) {
        timed(m_viewSpans, [&] {
            m_main.projectView(request.viewport);
            if (compares)
                m_scan.projectView(request.viewport);
        });
    }
    m_main.fitViewScale();
    m_frame.shownBounds = m_main.viewPoints().bounds();

    const bool recolours = wanted == Pictures::All || changed(&LiveRequest::forceCopy);
    const bool followsSensor =
        m_main.viewLegend().channel == "range" || m_main.viewLegend().channel == statusChannel;
    m_frame.imageIsNew =
        m_projectsImage || recolours || outdated.imageColours || changed(&LiveRequest::layer);
    m_frame.viewIsNew = visible && (m_projectsView || recolours || outdated.viewColours ||
                                    changed(&LiveRequest::pointPx) || (planChanged && followsSensor));
    return m_frame;
}

void FrameRenderer::resolve(Texel* image, Texel* view)
{
    const LiveRequest& request = m_frame.request;
    const bool compares = m_document->comparesScans();
    if (m_frame.imageIsNew) {
        timed(m_imageSpans, [&] {
            const std::int64_t pixels = m_frame.plan.model.pixels();
            resolveImage(m_main, m_frame.layer, image + (compares ? MapBand * pixels : 0));
            if (compares) {
                resolveImage(m_scan, m_frame.layer, image + ScanBand * pixels);
                m_backend->run(DifferenceTexels{m_scan.projector().depth().image(),
                                                m_main.projector().depth().image(),
                                                image + DifferenceBand * pixels});
            }
        });
    }
    if (m_frame.viewIsNew) {
        ColourSource ofScan = m_scan.viewSource();
        if (!m_scan.viewLegend().showsClasses) {
            ofScan.kind = ColourSource::Plain;
            ofScan.plainColour = request.scanColour;
        }
        timed(m_viewSpans, [&] {
            m_backend->run(ResolveView{m_main.view().image().keys,
                                       compares ? m_scan.view().image().keys : nullptr,
                                       request.viewport.width, request.viewport.height, request.pointPx,
                                       m_main.viewSource(), ofScan, view});
        });
    }
}

void FrameRenderer::fitImageScale()
{
    // A map reaches much further than the scan that it is compared with.
    const bool showsRange = m_main.imageLegend().channel == "range";
    ShownCloud& fitted = m_document->comparesScans() && showsRange ? m_scan : m_main;
    fitted.fitImageScale(m_frame.layer);
    const ColourScale before = std::exchange(m_frame.imageLegend, fitted.imageLegend()).scale;
    // From scan to scan the scale only widens at its ends, so that the colours do not flicker.
    if (ColourScale& scale = m_frame.imageLegend.scale;
        m_keepsImageScale && showsRange && before != Legend().scale) {
        const ColourLimits limits = std::exchange(scale, before).limits();
        scale.values.front() = std::min(scale.values.front(), limits.low > 0 ? limits.low : INFINITY);
        scale.values.back() = std::max(scale.values.back(), limits.high);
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
    m_frame.viewLegend = m_main.viewLegend();
    if (m_projectsView)
        m_frame.viewShareRead = m_main.viewPoints().index() ? m_main.view().totals().shareRead : 1;
    if (m_frame.imageIsNew) {
        m_frame.imageShareRead = m_main.projector().totals().shareRead;
        fitImageScale();
        countPoints();
    }
    m_done = m_frame.request;
    return m_frame;
}

} // namespace rangeloom
