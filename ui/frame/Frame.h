// A finished frame, as the worker hands it to the views.
#pragma once

#include "pipeline/live/LiveFrame.h"

#include <atomic>

namespace rangeloom {

// Texels in an OpenGL buffer.
struct Picture {
    unsigned buffer = 0;
    int width = 0, height = 0;
    // A view leaves a GLsync here after each draw, which the worker waits for before it writes again.
    std::shared_ptr<std::atomic<void*>> drawn = {};
};

enum class ScreenPath { Interop, Copy, Cpu };

struct Frame : LiveFrame {
    Picture image, view;
    ScreenPath path = ScreenPath::Cpu;
    std::string pathReason;
};

} // namespace rangeloom
