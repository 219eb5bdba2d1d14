// Gets a scene's pictures into OpenGL buffers, by the best way that works: CUDA writing straight into
// them, CUDA with a copy through the host, or the CPU. Each picture has two buffers, so that one is
// drawn while the other is filled. An OpenGL context must be current for every call, and for destruction.
#pragma once

#include "pipeline/live/FrameRenderer.h"
#include "ui/frame/Frame.h"

#include <QOpenGLExtraFunctions>

namespace rangeloom {

class Presenter : private QOpenGLExtraFunctions {
public:
    Presenter();
    ~Presenter();
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;

    // The pictures of the frame before last are overwritten.
    Frame render(FrameRenderer& scene, const LiveRequest& request);

private:
    struct Slot {
        Picture picture;
        std::int64_t capacity = 0, texels = 0;
        std::shared_ptr<void> registered;
    };

    struct Pair {
        std::array<Slot, 2> buffers;
        int front = 0;
        std::optional<DeviceArray<Texel>> staging; // for the copy

        Slot& back() { return buffers[1 - front]; }
    };

    void choosePath(const FrameRenderer& scene, const LiveRequest& request);
    void prepare(Slot& slot, int width, int height, int bands);
    double fillThroughInterop(FrameRenderer& scene, Pair* image, Pair* view);
    double fillThroughHost(FrameRenderer& scene, Pair* image, Pair* view);

    Pair m_image, m_view;
    std::shared_ptr<Backend> m_backend;
    std::optional<std::string> m_interopProblem; // unset until tried; empty if it works
    ScreenPath m_path = ScreenPath::Cpu;
    std::string m_reason;
};

} // namespace rangeloom
