// Each folder of tests is one program: `rangeloom_library_tests SUITE [QtTest options]`. With no suite, it
// lists them.
#pragma once

#include "rangeloom/Context.h"

#include <QCoreApplication>

#include <functional>
#include <memory>

namespace rangeloom::test {

// A suite that names backends is listed once for each, as NAME.cpu and NAME.cuda.
enum Needs : unsigned { Nothing = 0, OnCpu = 1, OnCuda = 2, OnBoth = 3, PublicData = 4, Interop = 8 };

bool addSuite(const char* name, unsigned needs, std::function<std::unique_ptr<QObject>()> make);

template <class Suite>
bool addSuite(const char* name, unsigned needs = Nothing)
{
    return addSuite(name, needs, [] { return std::make_unique<Suite>(); });
}

// What the window's tests do differently.
struct Environment {
    std::function<std::unique_ptr<QCoreApplication>()> startApplication = {};
    std::function<std::string()> whyNoInterop = {}; // empty if OpenGL draws on the CUDA GPU
};

int runSuites(int argc, char** argv, const Environment& environment = {});

// Of the suite that is running.
BackendChoice backendUnderTest();
// Under RANGELOOM_TEST_DATA.
Path publicFile(const std::string& name);

} // namespace rangeloom::test
