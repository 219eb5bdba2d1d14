#include "ui/frame/FrameWorker.h"

#include "ui/Text.h"
#include "ui/frame/Presenter.h"

#include <QOpenGLContext>

namespace rangeloom {

FrameWorker::FrameWorker()
{
    m_surface.create();
}

FrameWorker::~FrameWorker()
{
    stop();
}

template <class Change>
void FrameWorker::post(const Change& change)
{
    {
        const std::lock_guard lock(m_mutex);
        change();
    }
    m_wake.notify_one();
}

void FrameWorker::request(const LiveRequest& request)
{
    post([&] {
        if (request.document != m_request.document || request.backend != m_request.backend)
            m_superseded = true;
        m_request = request;
        m_requestIsNew = true;
    });
}

void FrameWorker::requestPick(const PickRequest& request)
{
    post([&] { m_pick = request; });
}

void FrameWorker::frameTaken()
{
    post([&] { m_frameIsOut = false; });
}

void FrameWorker::withRenderer(const std::function<void(FrameRenderer&)>& job)
{
    std::packaged_task<void(FrameRenderer*)> task(
        [&](FrameRenderer* scene) { scene ? job(*scene) : throw Cancelled(); });
    std::future<void> done = task.get_future();
    post([&] { m_stopping ? task(nullptr) : m_jobs.push_back(std::move(task)); });
    done.get();
}

void FrameWorker::stop()
{
    post([&] { m_superseded = m_stopping = true; });
    wait();
    for (auto& job : std::exchange(m_jobs, {}))
        job(nullptr);
}

void FrameWorker::run()
{
    try {
        QOpenGLContext context;
        context.setShareContext(QOpenGLContext::globalShareContext());
        if (!context.create() || !context.makeCurrent(&m_surface))
            fail("OpenGL gave no second context, so nothing can be drawn");
        emit devicesFound(cudaFacts());
        Presenter presenter;
        while (serve(presenter)) {
        }
        m_scene.reset();
    } catch (const std::exception& error) {
        post([&] { m_stopping = true; });
        emit failed({}, qtMessage(messageOf(error)));
    }
}

bool FrameWorker::serve(Presenter& presenter)
{
    constexpr std::chrono::milliseconds memoryPeriod(500);
    std::unique_lock lock(m_mutex);
    const auto frameIsDue = [&] { return !m_frameIsOut && (m_requestIsNew || m_request.continuous); };
    m_wake.wait_for(lock, memoryPeriod, [&] {
        return m_stopping || frameIsDue() || m_pick || (!m_jobs.empty() && !m_requestIsNew);
    });
    if (m_stopping)
        return false;
    std::optional<LiveRequest> request;
    if (frameIsDue()) {
        request = m_request;
        m_requestIsNew = m_superseded = false;
    }
    const std::optional<PickRequest> pick = std::exchange(m_pick, std::nullopt);
    auto jobs = m_requestIsNew ? decltype(m_jobs)() : std::exchange(m_jobs, {});
    lock.unlock();

    try {
        if (request)
            render(presenter, *request);
        if (pick && m_scene)
            emit picked(m_scene->pick(*pick));
        if (m_scene && m_sinceMemory.ms() > 0.9 * double(memoryPeriod.count())) {
            m_sinceMemory.lapMs();
            emit memoryMeasured(m_scene->backend()->memory(), m_scene->backend()->allocatedBytes());
        }
    } catch (const Cancelled&) { // a newer request is waiting
    } catch (const std::exception& error) {
        post([&] { m_request.continuous &= m_requestIsNew; }); // or it would fail again at once
        emit failed(request.value_or(LiveRequest()), qtMessage(messageOf(error)));
    }
    for (auto& job : jobs)
        job(m_scene.get());
    return true;
}

void FrameWorker::render(Presenter& presenter, const LiveRequest& request)
{
    // The scene on screen is let go only once its successor has made a frame.
    std::shared_ptr<FrameRenderer> scene = m_scene;
    std::string reason = m_backendReason;
    if (!scene || request.document != scene->document() || request.backend != m_choice) {
        std::shared_ptr<Backend> backend = scene && request.backend == m_choice ? scene->backend() : nullptr;
        if (!backend) {
            ChosenBackend chosen = chooseBackend(request.backend);
            backend = std::move(chosen.backend);
            reason = chosen.reason;
        }
        const Progress progress{[this](std::string_view, double fraction) { emit generating(fraction); },
                                &m_superseded};
        scene = std::make_shared<FrameRenderer>(backend, request.document, progress);
    }
    Frame frame = presenter.render(*scene, request);
    m_scene = scene;
    m_choice = request.backend;
    m_backendReason = reason;
    if (frame.path == ScreenPath::Cpu)
        frame.pathReason = reason;
    post([&] { m_frameIsOut = true; });
    emit frameReady(frame);
    m_scene->startIndexing([this] { post([&] { m_requestIsNew = true; }); }); // the scene before it is gone
}

} // namespace rangeloom
