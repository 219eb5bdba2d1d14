#include "gpu/runtime/Devices.h"
#include "tests/support/Suites.h"
#include "ui/Startup.h"

int main(int argc, char** argv)
{
    using namespace rangeloom;
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); // the tests fill them in
    const auto whyNoInterop = [] {
        const bool shared = glRenderer().contains(cudaFacts().devices.at(0).name.c_str());
        return shared ? "" : "OpenGL draws on " + glRenderer().toStdString() + ", not on the CUDA GPU";
    };
    return test::runSuites(argc, argv, {startApplication, whyNoInterop});
}
