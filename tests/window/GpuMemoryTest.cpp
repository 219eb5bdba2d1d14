// A GPU whose memory is really full.
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"
#include "tests/window/WindowDriver.h"

namespace rangeloom::test {

class GpuMemoryTest : public QObject {
    Q_OBJECT
private slots:
    void runningOutIsAMessageAndTheCloudStays()
    {
        WindowDriver driver;
        const Scratch folder;
        std::shared_ptr<void> ballast =
            testBackend().allocate(testBackend().memory().freeBytes - (std::int64_t(2) << 30));
        driver.type("SceneSpec::points", "400000000");
        QCOMPARE(driver.settle().counts.points(), 50'000);
        QVERIFY2(driver.window.banner().text().contains("not enough GPU memory: 4.5 GiB needed"),
                 qPrintable(driver.window.banner().text()));
        VERIFY_ENDS(runProgram({"project", "--random", "400M", "--backend", "cuda", "-o", folder / "a.npy"}),
                    1, "not enough GPU memory");
        QCOMPARE(namesIn(folder.path()), "");

        ballast.reset();
        driver.type("SceneSpec::points", "400000000");
        QCOMPARE(driver.settle().counts.points(), 400'000'000);
    }
};

const bool gpuMemoryListed = addSuite<GpuMemoryTest>("gpu-memory", OnCuda);

} // namespace rangeloom::test

#include "GpuMemoryTest.moc"
