// Lets the interpreter end while a daemon thread is in a call. Python would end that thread where it next
// takes the GIL, by unwinding it through C++ that cannot be unwound, and would free what the call still uses.
// So an exit waits for the calls under way, and their threads then sleep until the process is gone.
#pragma once

namespace rangeloom::python {

// For as long as a call may let go of the GIL. Scopes may nest, and begin and end with the GIL held.
class CallScope {
public:
    CallScope();
    ~CallScope();
    CallScope(const CallScope&) = delete;
    CallScope& operator=(const CallScope&) = delete;

    // Registers the wait at exit.
    static void watchForExit();

    // Whether this thread's work should be given up.
    static bool isAbandoned();
};

} // namespace rangeloom::python
