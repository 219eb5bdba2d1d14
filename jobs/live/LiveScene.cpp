#include "jobs/live/LiveScene.h"

#include "gpu/Stage.h"

namespace rl {
namespace {

PointCloud without(const PointCloud& cloud, const Buffer<std::uint8_t>& removed)
{
    PointCloud result = cloud;
    result.axes = PointCloud::withSize(cloud.size).axes;
    parallelChunks(cloud.size, 1 << 18, [&](std::int64_t begin, std::int64_t end) {
        for (int axis = 0; axis < 3; ++axis) {
            for (std::int64_t i = begin; i < end; ++i)
                result.axes[axis][i] = removed[i] ? notANumber : cloud.axes[axis][i];
        }
    });
    return result;
}

} // namespace

LiveScene::LiveScene(std::shared_ptr<Backend> backend, SubjectPtr subject, const Progress& progress)
    : m_backend(std::move(backend)), m_subject(std::move(subject)), m_main(*m_backend), m_scan(*m_backend),
      m_view(*m_backend), m_scanView(*m_backend), m_viewPainter(*m_backend), m_imagePainter(*m_backend),
      m_scanPainter(*m_backend), m_removed(*m_backend), m_probed(*m_backend)
{
    if (m_subject->scene) {
        m_loadTimes.load = m_backend->timeMs([&] { m_main.load(*m_subject->scene, progress); });
    } else {
        m_loadTimes.load = m_subject->loadMs;
        m_loadTimes.upload = m_backend->timeMs([&] { m_main.load(m_subject->map.cloud); });
    }
    m_probed.resize(1);
    m_frame.bands = m_subject->comparesScans() ? 3 : 1;
}

template <class Work>
void LiveScene::timed(std::vector<Span>& spans, const Work& work)
{
    const int from = m_backend->stamp();
    work();
    spans.push_back({from, m_backend->stamp()});
}

void LiveScene::loadPoints(const LiveRequest& request, const std::optional<LiveRequest>& before)
{
    m_pointsChanged = !before;
    const bool cleaningChanged = !before || request.cleaned != before->cleaned;
    if (request.cleaned && cleaningChanged)
        m_removed.share(request.cleaned->removed);
    if (const bool hide = request.cleaned && request.hideRemoved;
        hide != m_hidesRemoved || (hide && cleaningChanged)) {
        m_main.load(hide ? without(m_subject->map.cloud, request.cleaned->removed) : m_subject->map.cloud);
        m_hidesRemoved = hide;
        m_pointsChanged = true;
    }
    if (m_subject->sequence && (!before || request.scan != before->scan)) {
        const Stopwatch watch;
        const PointCloud scan = m_subject->sequence->read(request.scan);
        m_frame.times.load = watch.ms();
        const bool beside = m_subject->comparesScans();
        m_frame.times.upload =
            m_backend->timeMs([&] { beside ? m_scan.load(inSensorFrame(scan)) : m_main.load(scan); });
        m_scanPainter.forget();
        if (!beside) {
            m_viewPainter.forget();
            m_imagePainter.forget();
        }
        m_pointsChanged = true;
    }
    if (m_pointsChanged) {
        m_frame.bounds = m_main.cloud().bounds();
        m_frame.channels = channelNames(m_main.cloud().host().fields);
    }
}

void LiveScene::aim(const LiveRequest& request)
{
    ImageOptions options = request.options;
    const bool fitted = m_subject->sequence && !options.sensor;
    if (fitted)
        options.sensor = m_subject->scanModel;
    if (m_subject->comparesScans()) {
        checkOptions(options);
        Plan plan{overridden(options.sensor.value(), options), {}};
        plan.rowsReason = fitted && plan.model.beams == m_subject->scanModel.beams ? m_subject->scanRowsReason
                          : plan.model.beams.empty()                               ? "even rows"
                                                     : "the beams of " + options.sensorName;
        if (3 * plan.model.pixels() > limits::imagePixels)
            fail("three images of this size are past the limit of {} pixels", countText(limits::imagePixels));
        m_scan.aim(plan);
        plan.pose = options.pose.value_or(m_subject->sequence->poses.at(request.scan));
        m_main.aim(plan);
    } else {
        m_main.aim(options);
    }
    m_frame.plan = m_main.plan();
}

void LiveScene::projectView(const LiveRequest& request)
{
    const Viewport& port = request.viewport;
    m_view.project(m_main.cloud(),
                   pinholeLens(port.camera, m_main.cloud().origin(), port.width, port.height, port.focalPx));
    if (m_subject->comparesScans())
        m_scanView.project(m_scan.cloud(), pinholeLens(m_frame.plan.pose.inverse() * port.camera, {},
                                                       port.width, port.height, port.focalPx));
}

const LiveFrame& LiveScene::project(const LiveRequest& request)
{
    const std::optional<LiveRequest> before = std::exchange(m_done, std::nullopt);
    const auto changed = [&](auto member) { return !before || request.*member != *before.*member; };
    m_frame.times = std::exchange(m_loadTimes, {});
    m_frame.request = request;
    m_onlyScanChanged =
        m_subject->sequence && !changed(&LiveRequest::options) && !changed(&LiveRequest::imageChannel);
    m_imageSpans.clear();
    m_viewSpans.clear();
    loadPoints(request, before);

    const bool reaim = m_pointsChanged || changed(&LiveRequest::options);
    if (reaim)
        aim(request);
    m_projectsImage = reaim || request.continuous;
    if (m_projectsImage) {
        timed(m_imageSpans, [&] {
            m_main.project();
            if (m_subject->comparesScans())
                m_scan.project();
        });
    }
    const bool visible = request.viewport.width > 0 && request.viewport.height > 0;
    const bool reproject = m_pointsChanged || changed(&LiveRequest::viewport) || request.continuous ||
                           (reaim && m_subject->comparesScans());
    if (visible && reproject)
        timed(m_viewSpans, [&] { projectView(request); });

    m_imagePainter.choose(m_main.cloud(), request.imageChannel);
    m_viewPainter.choose(m_main.cloud(), request.viewChannel);
    m_viewPainter.sampleLimits(m_main.depth().image());
    if (m_subject->comparesScans())
        m_scanPainter.choose(m_scan.cloud(), m_imagePainter.legend().channel);
    const bool recolour = changed(&LiveRequest::cleaned) || changed(&LiveRequest::forceCopy);
    const bool followsSensor =
        m_viewPainter.paint().kind == Paint::Range || m_viewPainter.paint().kind == Paint::Fates;
    m_frame.imageIsNew = reaim || request.continuous || recolour || changed(&LiveRequest::imageChannel);
    m_frame.viewIsNew = visible && (reproject || recolour || changed(&LiveRequest::viewChannel) ||
                                    changed(&LiveRequest::pointPx) || (reaim && followsSensor));
    return m_frame;
}

void LiveScene::resolve(Texel* image, Texel* view)
{
    const LiveRequest& request = m_frame.request;
    const auto withRemoved = [&](Paint paint) {
        paint.sensor = m_main.depth().image();
        paint.removed = request.cleaned ? m_removed.data() : nullptr;
        return paint;
    };
    const bool compares = m_subject->comparesScans();
    if (m_frame.imageIsNew) {
        timed(m_imageSpans, [&] {
            const std::int64_t pixels = m_frame.plan.model.pixels();
            m_main.depth().resolve(withRemoved(m_imagePainter.paint()),
                                   image + (compares ? MapBand * pixels : 0));
            if (compares) {
                m_scan.depth().resolve(m_scanPainter.paint(), image + ScanBand * pixels);
                m_backend->run(Difference{m_scan.depth().image().keys, m_main.depth().image().keys,
                                          int(pixels), false, image + DifferenceBand * pixels});
            }
        });
    }
    if (m_frame.viewIsNew) {
        timed(m_viewSpans, [&] {
            m_backend->run(ResolveView{m_view.image().keys, compares ? m_scanView.image().keys : nullptr,
                                       request.viewport.width, request.viewport.height, request.pointPx,
                                       withRemoved(m_viewPainter.paint()), view});
        });
    }
}

LiveFrame LiveScene::finish()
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
    m_frame.viewLegend = m_viewPainter.legend();
    if (m_frame.imageIsNew) {
        const Resolved resolved = m_main.depth().result();
        m_frame.counts = resolved.counts;
        const ColourLimits before = std::exchange(m_frame.imageLegend, m_imagePainter.legend()).limits;
        // A map reaches much further than the scan that it is compared with.
        const bool scanLimits = m_subject->comparesScans() && m_imagePainter.paint().kind == Paint::Range;
        m_frame.imageLegend.limits = scanLimits ? m_scan.depth().result().values : resolved.values;
        // From scan to scan the limits only widen, so that the colours do not flicker.
        if (ColourLimits& limits = m_frame.imageLegend.limits;
            m_onlyScanChanged && m_imagePainter.paint().kind == Paint::Range)
            limits = {std::min(limits.low, before.low), std::max(limits.high, before.high)};
    }
    m_done = m_frame.request;
    return m_frame;
}

} // namespace rl
