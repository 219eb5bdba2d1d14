#include "ui/Session.h"

#include "core/HostImage.h"
#include "ui/KeepView.h"
#include "ui/Text.h"

namespace rangeloom {
namespace {

// Whether two requests differ at most in what changes from frame to frame under a drag or in playback.
bool onlyMoves(LiveRequest from, const LiveRequest& to)
{
    from.viewport.camera = to.viewport.camera;
    from.scan = to.scan;
    if (from.options.pose && to.options.pose)
        from.options.pose = to.options.pose;
    return from == to;
}

// A channel that the user chose stays, unless the next document has colours or errors to show first.
void chooseChannels(LiveRequest& request, const Document& next)
{
    const std::string usual = usualViewChannel(next);
    const bool wasUsual = request.document && request.viewChannel == usualViewChannel(*request.document);
    if (usual != heightChannel || wasUsual || request.viewChannel == errorsChannel)
        request.viewChannel = usual;
    if (usual == errorsChannel && (request.imageChannel == "range" || request.imageChannel == labelChannel))
        request.imageChannel = errorsChannel;
}

} // namespace

Session::Session(LiveRequest first) : m_request(std::move(first))
{
    m_readouts.setSingleShot(true);
    m_readouts.setInterval(100);
    connect(&m_readouts, &QTimer::timeout, this, &Session::showReadouts);
    connect(&m_tasks, &Tasks::failed, this, &Session::failed);
    connect(&m_tasks, &Tasks::idle, this, [this] {
        if (!m_request.document) // the first load failed, or was cancelled
            takeBack();
    });
    connect(&m_worker, &FrameWorker::frameReady, this, &Session::take);
    connect(&m_worker, &FrameWorker::failed, this,
            [this](const LiveRequest& request, const QString& message) {
                emit failed(message);
                if (request == m_request)
                    takeBack();
            });
}

Session::~Session()
{
    m_tasks.cancelAll();
    m_worker.stop(); // frees any task that waits for it
}

void Session::change(const std::function<void(LiveRequest&)>& edit)
{
    const LiveRequest before = m_request;
    edit(m_request);
    if (m_request.document && m_request != before)
        m_worker.request(m_request);
}

void Session::show(const DocumentPtr& document, const std::optional<ImageOptions>& options,
                   const std::function<void()>& then)
{
    m_askBeforeReplacing([this, document, options, then] {
        replaceDocument(document, options);
        if (then)
            then();
    });
}

void Session::reload(const DocumentPtr& document, const std::function<void()>& then)
{
    if (!m_frame || m_frame->request.document != m_request.document ||
        !document->hasSamePointsAs(*m_request.document))
        return show(document, {}, then);
    m_reloaded = document;
    takeDocument(document, [](LiveRequest&) {});
    then();
}

void Session::replaceDocument(const DocumentPtr& document, const std::optional<ImageOptions>& options)
{
    takeDocument(document, [&](LiveRequest& request) {
        request.options = options.value_or(ImageOptions{.sensor = request.options.sensor});
        request.scan = 0;
        request.cleaned = nullptr;
        request.edits = {};
    });
}

void Session::takeDocument(const DocumentPtr& document, const std::function<void(LiveRequest&)>& more)
{
    for (const char* lane : {"load", "clean", "poses", "snap", "select"})
        m_tasks.cancel(lane);
    change([&](LiveRequest& request) {
        if (document != m_reloaded.lock() ||
            usualViewChannel(*document) != usualViewChannel(*request.document))
            chooseChannels(request, *document);
        request.document = document;
        request.examinedClass.reset();
        more(request);
    });
}

void Session::generate(const SceneSpec& scene)
{
    const std::optional<SceneSpec> before = m_request.document ? m_request.document->scene : std::nullopt;
    show(sceneDocument(scene),
         before && before->scene == scene.scene ? std::optional(m_request.options) : std::nullopt);
}

void Session::moveSensor(const std::optional<Pose>& pose)
{
    change([&](LiveRequest& request) {
        ImageOptions& options = request.options;
        if (pose && m_frame && m_frame->request.document == request.document && !options.sensor) {
            const SensorModel& model = m_frame->plan.model;
            if (model.beams.empty() || !model.isFullTurn())
                keepColumns(options, model);
            if (model.beams.empty() && options.rows != Rows::Beams) {
                options.height = options.height.value_or(model.height);
                options.fovUpDeg = options.fovUpDeg.value_or(model.fovUpDeg);
                options.fovDownDeg = options.fovDownDeg.value_or(model.fovDownDeg);
            } else if (options.rows == Rows::Auto && !setsEvenRows(options)) {
                options.rows = Rows::Beams;
            }
        }
        options.pose = pose;
    });
}

void Session::cancel()
{
    m_tasks.cancelAll();
    if (!m_frame || m_frame->request.document != m_request.document)
        takeBack();
}

void Session::take(const Frame& frame)
{
    const bool newDocument = !m_frame || m_frame->request.document != frame.request.document;
    const bool newNotes = newDocument || m_frame->plan.notes != frame.plan.notes;
    const bool keepsMoving = !newDocument && onlyMoves(m_frame->request, frame.request);
    m_frame = frame;
    m_isReload = newDocument && frame.request.document == m_reloaded.lock();
    if (newDocument)
        emit documentShown(frame);
    emit frameShown(frame);
    if (!keepsMoving || m_sinceReadouts.ms() > m_readouts.interval())
        showReadouts();
    else
        m_readouts.start(); // in case no frame follows
    m_worker.frameTaken();

    std::vector<std::string> notes = newDocument ? frame.request.document->notes : std::vector<std::string>();
    if (newNotes)
        notes.insert(notes.end(), frame.plan.notes.begin(), frame.plan.notes.end());
    if (newNotes)
        emit told(qtMessage(joined(notes, "\n")));
}

void Session::showReadouts()
{
    m_readouts.stop();
    m_sinceReadouts.lapMs();
    emit readoutsDue(m_frame.value());
}

void Session::takeBack()
{
    LiveRequest good = m_frame ? m_frame->request : LiveRequest{.document = sceneDocument({})};
    if (m_frame && good == m_request)
        return;
    if (!m_frame && m_request.document && m_request.document->scene == SceneSpec() &&
        m_request.options == ImageOptions()) {
        if (m_request.backend == BackendChoice::Cpu)
            return;
        good.backend = BackendChoice::Cpu;
    }
    // The view may have been resized or turned since. If that alone is what fails, it goes back too.
    LiveRequest turned = good;
    turned.viewport = m_request.viewport;
    m_request = turned == m_request ? good : turned;
    m_worker.request(m_request);
    emit takenBack();
}

} // namespace rangeloom
