// All the tests are one program: `rangeloom_tests SUITE [QtTest options]`. With no suite, it lists them.
#pragma once

#include "core/Error.h"
#include "core/Settings.h"

#include <QObject>

#include <functional>
#include <memory>

namespace rl::test {

// A suite that names backends is listed once for each, as NAME.cpu and NAME.cuda.
enum Needs : unsigned {
    Nothing = 0,
    OnCpu = 1,
    OnCuda = 2,
    OnBoth = 3,
    Display = 4,
    PublicData = 8,
    NvidiaGl = 16
};

bool addSuite(const char* name, unsigned needs, std::function<std::unique_ptr<QObject>()> make);

template <class Suite>
bool addSuite(const char* name, unsigned needs = Nothing)
{
    return addSuite(name, needs, [] { return std::make_unique<Suite>(); });
}

// Of the suite that is running.
BackendChoice backendUnderTest();
// Under RANGELOOM_TEST_DATA.
Path publicFile(const std::string& name);

} // namespace rl::test
