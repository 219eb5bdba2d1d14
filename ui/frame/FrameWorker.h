// The one thread that owns the backend and a shared OpenGL context. The window posts requests, of which
// the latest wins, and takes frames. Nothing is computed while nothing changes.
#pragma once

#include "gpu/runtime/Devices.h"
#include "ui/frame/Frame.h"

#include <QOffscreenSurface>
#include <QThread>

#include <condition_variable>
#include <future>

namespace rangeloom {

class FrameRenderer;
class Presenter;

class FrameWorker : public QThread {
    Q_OBJECT
public:
    FrameWorker();
    ~FrameWorker() override;

    void request(const LiveRequest& request);
    void requestPick(const PickRequest& request);

    // The views have let go of the frame before the last, whose buffers the next will use.
    void frameTaken();

    // Runs `job` on the scene once it is up to date, and waits. Not for the window's thread.
    void withRenderer(const std::function<void(FrameRenderer&)>& job);

    void stop();

signals:
    void frameReady(const rangeloom::Frame& frame);
    void failed(const rangeloom::LiveRequest& request, const QString& message);
    void picked(const std::optional<rangeloom::Pick>& pick);
    void generating(double fraction);
    void devicesFound(const rangeloom::CudaFacts& facts);
    void memoryMeasured(rangeloom::MemoryUse use, qint64 ownBytes);

private:
    void run() override;
    bool serve(Presenter& presenter);
    void render(Presenter& presenter, const LiveRequest& request);

    template <class Change>
    void post(const Change& change);

    QOffscreenSurface m_surface;

    std::mutex m_mutex; // guards this group
    std::condition_variable m_wake;
    LiveRequest m_request;
    bool m_requestIsNew = false, m_frameIsOut = false, m_stopping = false;
    std::optional<PickRequest> m_pick;
    std::vector<std::packaged_task<void(FrameRenderer*)>> m_jobs;

    std::atomic<bool> m_superseded = false;

    std::shared_ptr<FrameRenderer> m_scene; // this group belongs to the worker's thread
    BackendChoice m_choice = BackendChoice::Auto;
    std::string m_backendReason;
    Stopwatch m_sinceMemory;
};

} // namespace rangeloom
