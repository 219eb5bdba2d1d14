// A GPU whose memory is really full.
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"
#include "tests/window/WindowDriver.h"

namespace rangeloom::test {

class GpuMemoryTest : public QObject {
    Q_OBJECT
private slots:
    void aCloudThatDoesNotFitIsShownFromTheHostsMemory()
    {
        WindowDriver driver;
        const Scratch folder;
        const auto project = [&](const char* name) {
            return runProgram(
                {"project", "--random", "400M", "--backend", "cuda", "--json", "-o", folder / name});
        };
        const Outcome resident = project("resident.npy");
        const std::shared_ptr<void> ballast =
            testBackend().allocate(testBackend().memory().freeBytes - (std::int64_t(2) << 30));
        VERIFY_ENDS(project("spilled.npy"), 0, "");
        QVERIFY(contentsOf(folder / "spilled.npy") == contentsOf(folder / "resident.npy"));

        driver.type("SceneSpec::points", "400000000");
        QCOMPARE(driver.settle().counts.kept, resident.json()["kept"].toInteger());
        QTRY_VERIFY_WITH_TIMEOUT(driver.settle().index == IndexState::ReadyOnHost, 120'000);
        QCOMPARE(driver.settle().counts.kept, resident.json()["kept"].toInteger());
        QCOMPARE(driver.settle().counts.outside, resident.json()["outside"].toInteger());
    }

    void runningOutIsAMessageAndTheCloudStays()
    {
        WindowDriver driver;
        driver.type("ImageOptions::height", "2000");
        const Frame before = driver.settle();
        const std::shared_ptr<void> ballast =
            testBackend().allocate(testBackend().memory().freeBytes - (std::int64_t(128) << 20));
        driver.type("ImageOptions::width", "30000");
        QCOMPARE(driver.settle().plan.model.width, before.plan.model.width);
        QVERIFY2(driver.window.banner().text().contains("not enough GPU memory"),
                 qPrintable(driver.window.banner().text()));
    }
};

const bool gpuMemoryListed = addSuite<GpuMemoryTest>("gpu-memory", OnCuda);

} // namespace rangeloom::test

#include "GpuMemoryTest.moc"
