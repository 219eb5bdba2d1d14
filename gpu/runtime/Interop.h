// OpenGL buffers that CUDA writes into. The buffers' context must be current for every call.
#pragma once

#include "gpu/runtime/Backend.h"

#include <vector>

namespace rangeloom {

// Register a buffer once, and let go of it before its storage changes. Throws where CUDA and OpenGL cannot
// share.
std::shared_ptr<void> registerGlBuffer(unsigned buffer);

// Lends registered buffers to a backend's queue. Mapping is slow, so all of a frame's go in one call.
class GlMapping {
public:
    GlMapping(Backend& backend, std::vector<void*> registered);
    ~GlMapping();
    GlMapping(const GlMapping&) = delete;
    GlMapping& operator=(const GlMapping&) = delete;

    // Valid for this mapping only.
    void* pointer(void* registered) const;

    // Gives the buffers back to OpenGL, once the queue has finished with them.
    void unmap();

private:
    void* m_stream;
    std::vector<void*> m_registered;
};

} // namespace rangeloom
