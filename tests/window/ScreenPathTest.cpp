// What reaches the OpenGL buffers, by each way to the screen, is the CPU's image.
#include "pipeline/image/CloudProjector.h"
#include "tests/support/Fixtures.h"
#include "tests/window/WindowDriver.h"

namespace rangeloom::test {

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
        CloudProjector reference(*cpu);
        reference.load(driver.settle().request.document->scene.value());
        for (const ScreenPath path : m_paths) {
            driver.window.session().set(&LiveRequest::forceCopy, path == ScreenPath::Copy);
            for (const char* width : {"300", "2500", "64"}) { // the buffers grow, and are reused
                driver.type("ImageOptions::width", width);
                const Frame& frame = driver.settle();
                QVERIFY2(frame.path == path, frame.pathReason.c_str());
                reference.setView(frame.request.options);
                QVERIFY(showsRanges(readBack(frame.image), reference.image()));
            }
        }

        driver.type("point size", "1");
        const Frame& frame = driver.settle();
        const Viewport& port = frame.request.viewport;
        const HostImage view = pinholeImage(
            reference, pinholeProjection(port.camera, {}, port.width, port.height, port.focalPx));
        QVERIFY(view.counts.kept > 1000);
        QVERIFY(showsRanges(readBack(frame.view), view));
    }
};

auto screenPathTest(const std::vector<ScreenPath>& paths)
{
    return [paths] { return std::make_unique<ScreenPathTest>(paths); };
}

const bool screenPathsListed =
    addSuite("screen", OnCpu, screenPathTest({ScreenPath::Cpu})) &&
    addSuite("screen", OnCuda, screenPathTest({ScreenPath::Copy})) &&
    addSuite("interop", OnCuda | Interop,
             screenPathTest({ScreenPath::Interop, ScreenPath::Copy, ScreenPath::Interop}));

} // namespace rangeloom::test

#include "ScreenPathTest.moc"
