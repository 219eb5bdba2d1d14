#include "tests/support/Suites.h"

#include <fmt/core.h>

#include <QTemporaryDir>
#include <QTest>

#include <map>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// Qt's start-up leaves a few hundred bytes in each of these.
extern "C" __attribute__((visibility("default"))) const char* __lsan_default_suppressions()
{
    return "leak:libdbus-1\nleak:libfontconfig\n";
}
#endif

namespace rangeloom::test {
namespace {

struct Listed {
    unsigned needs;
    std::function<std::unique_ptr<QObject>()> make;
};

std::map<std::string, Listed>& suites()
{
    static std::map<std::string, Listed> all;
    return all;
}

BackendChoice runningOn = BackendChoice::Cpu;

constexpr int skipped = 77;

int lackGpu(const std::string& why)
{
    const bool required = qgetenv("RANGELOOM_REQUIRE_GPU") == "1";
    fmt::print("{}: {}\n", required ? "FAIL: RANGELOOM_REQUIRE_GPU is set" : "SKIP", why);
    return required ? 1 : skipped;
}

int runSuite(const Listed& suite, int argc, char** argv, const Environment& environment)
{
    try {
        if (suite.needs & OnCuda)
            Context::cuda();
    } catch (const DeviceError& error) {
        return lackGpu(error.what());
    }
    if ((suite.needs & PublicData) && !std::filesystem::exists(publicFile("files.tsv"))) {
        fmt::print("SKIP: RANGELOOM_TEST_DATA does not name the folder of public scans\n");
        return skipped;
    }
    runningOn = suite.needs & OnCuda ? BackendChoice::Cuda : BackendChoice::Cpu;
    const QTemporaryDir settings; // the user's layout and recent files are left alone
    qputenv("XDG_CONFIG_HOME", QFile::encodeName(settings.path()));
    qputenv("QTEST_FUNCTION_TIMEOUT", "1400000");
    const std::unique_ptr<QCoreApplication> application =
        environment.startApplication ? environment.startApplication()
                                     : std::make_unique<QCoreApplication>(argc, argv);
    if ((suite.needs & Interop) && !environment.whyNoInterop().empty())
        return lackGpu(environment.whyNoInterop());
    const int failures = QTest::qExec(suite.make().get(), argc - 1, argv + 1);
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check(); // now, as closing the display unloads Mesa, whose globals then look like leaks
#endif
    return failures == 0 ? 0 : 1;
}

} // namespace

bool addSuite(const char* name, unsigned needs, std::function<std::unique_ptr<QObject>()> make)
{
    if (needs & OnCpu)
        suites()[std::string(name) + ".cpu"] = {needs & ~OnCuda, make};
    if (needs & OnCuda)
        suites()[std::string(name) + ".cuda"] = {needs, make};
    if (!(needs & OnBoth))
        suites()[name] = {needs, std::move(make)};
    return true;
}

BackendChoice backendUnderTest()
{
    return runningOn;
}

Path publicFile(const std::string& name)
{
    return Path(qgetenv("RANGELOOM_TEST_DATA").toStdString()) / name;
}

int runSuites(int argc, char** argv, const Environment& environment)
try {
    if (argc > 1)
        return runSuite(suites().at(argv[1]), argc, argv, environment);
    for (const auto& [name, suite] : suites())
        std::puts(name.c_str());
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "FAIL: %s\n", error.what());
    return 1;
}

} // namespace rangeloom::test
