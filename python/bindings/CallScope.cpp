#include "python/bindings/CallScope.h"

#include <nanobind/nanobind.h>

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <thread>

namespace rangeloom::python {
namespace {

std::atomic<int> threadsInCalls = 0;
std::atomic<bool> isExiting = false;
thread_local int scopeDepth = 0;
thread_local bool isExitingThread = false;

void sleepIfAbandoned()
{
    if (!CallScope::isAbandoned())
        return;
    PyEval_SaveThread();
    for (;;)
        pause();
}

} // namespace

CallScope::CallScope()
{
    if (scopeDepth++ > 0)
        return;
    sleepIfAbandoned();
    ++threadsInCalls;
}

CallScope::~CallScope()
{
    if (--scopeDepth > 0)
        return;
    --threadsInCalls;
    sleepIfAbandoned();
}

bool CallScope::isAbandoned()
{
    return isExiting && !isExitingThread;
}

void CallScope::watchForExit()
{
    namespace nb = nanobind;
    pthread_atfork(nullptr, nullptr, [] { threadsInCalls = int(scopeDepth > 0); });
    nb::module_::import_("atexit").attr("register")(nb::cpp_function([] {
        isExitingThread = true;
        isExiting = true;
        const nb::gil_scoped_release released;
        while (threadsInCalls > 0)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }));
}

} // namespace rangeloom::python
