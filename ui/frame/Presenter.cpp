#include "ui/frame/Presenter.h"

#include "gpu/runtime/Interop.h"

namespace rangeloom {

Presenter::Presenter()
{
    initializeOpenGLFunctions();
    for (Pair* pair : {&m_image, &m_view}) {
        for (Slot& slot : pair->buffers) {
            glGenBuffers(1, &slot.picture.buffer);
            slot.picture.drawn = std::make_shared<std::atomic<void*>>(nullptr);
        }
    }
}

Presenter::~Presenter()
{
    for (Pair* pair : {&m_image, &m_view}) {
        for (Slot& slot : pair->buffers) {
            slot.registered.reset();
            glDeleteSync(static_cast<GLsync>(slot.picture.drawn->exchange(nullptr)));
            glDeleteBuffers(1, &slot.picture.buffer);
        }
    }
}

void Presenter::choosePath(const FrameRenderer& scene, const LiveRequest& request)
{
    const bool forceCopy = request.forceCopy;
    if (m_backend != scene.backend()) {
        m_backend = scene.backend();
        m_image.staging.emplace(*m_backend);
        m_view.staging.emplace(*m_backend);
    }
    if (m_backend->isCuda() && !forceCopy && !m_interopProblem) {
        GLuint trial = 0;
        glGenBuffers(1, &trial);
        glBindBuffer(GL_TEXTURE_BUFFER, trial);
        glBufferData(GL_TEXTURE_BUFFER, 1024, nullptr, GL_DYNAMIC_DRAW);
        try {
            const std::shared_ptr<void> registered = registerGlBuffer(trial);
            GlMapping(*m_backend, {registered.get()}).unmap();
            m_interopProblem = "";
        } catch (const Error& error) {
            m_interopProblem = fmt::format(
                "OpenGL does not draw on the CUDA GPU, or cannot share with it. {}", error.what());
        }
        glDeleteBuffers(1, &trial);
    }
    m_path = !m_backend->isCuda()                      ? ScreenPath::Cpu
             : forceCopy || !m_interopProblem->empty() ? ScreenPath::Copy
                                                       : ScreenPath::Interop;
    m_reason = m_path == ScreenPath::Cpu       ? ""
               : m_path == ScreenPath::Interop ? "CUDA and OpenGL share this GPU"
               : forceCopy                     ? "the copy was asked for"
                                               : *m_interopProblem;
}

void Presenter::prepare(Slot& slot, int width, int height, int bands)
{
    if (const auto fence = static_cast<GLsync>(slot.picture.drawn->exchange(nullptr))) {
        constexpr GLuint64 patienceNs = 20'000'000'000;
        const GLenum outcome = glClientWaitSync(fence, 0, patienceNs);
        if (outcome == GL_TIMEOUT_EXPIRED)
            slot.picture.drawn->store(fence); // the next frame must wait for it too
        else
            glDeleteSync(fence);
        if (outcome == GL_TIMEOUT_EXPIRED || outcome == GL_WAIT_FAILED)
            fail("OpenGL did not finish drawing the last frame");
    }
    slot.picture.width = width;
    slot.picture.height = height;
    slot.texels = std::int64_t(width) * height * bands;
    if (m_path != ScreenPath::Interop || slot.texels > slot.capacity)
        slot.registered.reset();
    if (slot.texels > slot.capacity) {
        GLint most = 0;
        glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
        if (slot.texels > most)
            fail("this OpenGL draws at most {} pixels from one buffer", countText(most));
        const std::int64_t capacity =
            std::min<std::int64_t>(most, slot.texels + slot.texels / 4); // room for a drag to grow into
        const std::int64_t bytes = capacity * std::int64_t(sizeof(Texel));
        slot.capacity = 0;
        m_backend->requireMemory(bytes);
        glBindBuffer(GL_TEXTURE_BUFFER, slot.picture.buffer);
        glBufferData(GL_TEXTURE_BUFFER, bytes, nullptr, GL_DYNAMIC_DRAW);
        if (glGetError() == GL_OUT_OF_MEMORY)
            fail("not enough graphics memory: OpenGL refused {}", bytesText(double(bytes)));
        slot.capacity = capacity;
    }
    if (m_path == ScreenPath::Interop && !slot.registered)
        slot.registered = registerGlBuffer(slot.picture.buffer);
}

// Both return the time spent on handing over, without that of resolving.
double Presenter::fillThroughInterop(FrameRenderer& scene, Pair* image, Pair* view)
{
    std::vector<void*> registered;
    for (Pair* pair : {image, view}) {
        if (pair)
            registered.push_back(pair->back().registered.get());
    }
    m_backend->finish();
    Stopwatch watch;
    GlMapping mapping(*m_backend, registered);
    const auto pointer = [&](Pair* pair) {
        return pair ? static_cast<Texel*>(mapping.pointer(pair->back().registered.get())) : nullptr;
    };
    const double mapMs = watch.ms();
    scene.resolve(pointer(image), pointer(view));
    m_backend->finish();
    watch.lapMs();
    mapping.unmap();
    glFinish();
    return mapMs + watch.ms();
}

double Presenter::fillThroughHost(FrameRenderer& scene, Pair* image, Pair* view)
{
    const auto pointer = [](Pair* pair) {
        return pair ? pair->staging->resize(pair->back().texels) : nullptr;
    };
    scene.resolve(pointer(image), pointer(view));
    m_backend->finish();
    const Stopwatch watch;
    for (Pair* pair : {image, view}) {
        if (!pair)
            continue;
        const std::int64_t bytes = pair->back().texels * std::int64_t(sizeof(Texel));
        glBindBuffer(GL_TEXTURE_BUFFER, pair->back().picture.buffer);
        const auto unmap = [this](void*) { glUnmapBuffer(GL_TEXTURE_BUFFER); };
        // prepare() has waited for the last draw from this buffer. If asked to synchronise, Mesa's llvmpipe
        // looks through the draws of the window's thread while they change, and can crash.
        constexpr GLbitfield access =
            GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
        const std::unique_ptr<void, decltype(unmap)> mapped(
            glMapBufferRange(GL_TEXTURE_BUFFER, 0, bytes, access), unmap);
        if (!mapped)
            fail("OpenGL could not map a buffer of {}", bytesText(double(bytes)));
        m_backend->download(mapped.get(), pair->staging->data(), bytes);
    }
    glFinish();
    return watch.ms();
}

Frame Presenter::render(FrameRenderer& scene, const LiveRequest& request)
{
    choosePath(scene, request);
    const LiveFrame& live = scene.project(request);
    Pair* image = live.imageIsNew ? &m_image : nullptr;
    Pair* view = live.viewIsNew ? &m_view : nullptr;
    if (image)
        prepare(image->back(), live.plan.model.width, live.plan.model.height, live.bands);
    if (view)
        prepare(view->back(), request.viewport.width, request.viewport.height, 1);
    std::optional<double> transferMs;
    if (image || view)
        transferMs = m_path == ScreenPath::Interop ? fillThroughInterop(scene, image, view)
                                                   : fillThroughHost(scene, image, view);

    Frame frame{scene.finish(), {}, {}, m_path, m_reason};
    frame.times.transfer = transferMs;
    m_image.front ^= image != nullptr;
    m_view.front ^= view != nullptr;
    frame.image = m_image.buffers[m_image.front].picture;
    frame.view = m_view.buffers[m_view.front].picture;
    return frame;
}

} // namespace rangeloom
