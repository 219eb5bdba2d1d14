// What reaches the OpenGL buffers, by each way to the screen, is the CPU's image.
#include "jobs/Projector.h"
#include "tests/support/Fixtures.h"
#include "tests/support/WindowDriver.h"

namespace rl::test {

class ScreenPathTest : public QObject {
    Q_OBJECT
public:
    explicit ScreenPathTest(std::vector<ScreenPath> paths) : m_paths(std::move(paths)) {}

private:
    std::vector<ScreenPath> m_paths;

private slots:
    void theBuffersHoldTheCpusPictures()
    {
        WindowDriver driver;

        const auto cpu = makeCpuBackend();
        Projector reference(*cpu);
        reference.load(driver.settle().request.subject->scene.value());
        for (const ScreenPath path : m_paths) {
            driver.window.session().set(&LiveRequest::forceCopy, path == ScreenPath::Copy);
            for (const char* width : {"300", "2500", "64"}) { // the buffers grow, and are reused
                driver.type("--width", width);
                const Frame& frame = driver.settle();
                QVERIFY2(frame.path == path, frame.pathReason.c_str());
                reference.aim(frame.request.options);
                QVERIFY(showsRanges(readBack(frame.image), reference.image()));
            }
        }

        driver.type("point size", "1");
        const Frame& frame = driver.settle();
        const Viewport& port = frame.request.viewport;
        DepthBuffer view(*cpu);
        view.project(reference.cloud(), pinholeLens(port.camera, {}, port.width, port.height, port.focalPx));
        view.resolveForHost();
        QVERIFY(view.result().counts.kept > 1000);
        QVERIFY(showsRanges(readBack(frame.view), view.download(reference.cloud(), {})));
    }
};

auto screenPathTest(const std::vector<ScreenPath>& paths)
{
    return [paths] { return std::make_unique<ScreenPathTest>(paths); };
}

const bool screenPathsListed =
    addSuite("screen", OnCpu | Display, screenPathTest({ScreenPath::Cpu})) &&
    addSuite("screen", OnCuda | Display, screenPathTest({ScreenPath::Copy})) &&
    addSuite("interop", OnCuda | Display | NvidiaGl,
             screenPathTest({ScreenPath::Interop, ScreenPath::Copy, ScreenPath::Interop}));

} // namespace rl::test

#include "ScreenPathTest.moc"
