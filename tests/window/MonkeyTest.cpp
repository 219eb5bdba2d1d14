// Thousands of seeded random changes to the window. RANGELOOM_MONKEY_SEED picks other ones.
#include "pipeline/image/CloudProjector.h"
#include "tests/support/Fixtures.h"
#include "tests/window/WindowDriver.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDockWidget>
#include <QSlider>

#include <malloc.h>

#include <random>

#ifdef __SANITIZE_ADDRESS__
extern "C" size_t __sanitizer_get_current_allocated_bytes(); // NOLINT(bugprone-reserved-identifier)
#endif

namespace rangeloom::test {
namespace {

std::int64_t heapBytes()
{
#ifdef __SANITIZE_ADDRESS__
    return std::int64_t(__sanitizer_get_current_allocated_bytes());
#else
    return std::int64_t(mallinfo2().uordblks + mallinfo2().hblkhd);
#endif
}

class Monkey {
public:
    explicit Monkey(unsigned seed) : m_random(seed + qEnvironmentVariableIntValue("RANGELOOM_MONKEY_SEED"))
    {
        m_files = {m_folder.writeCloud("sweep.pcd", cloudOf(sweepOf(evenBeams(16, 15, -15), 400))),
                   m_folder.writeCloud("map.ply", cloudOf(randomPoints(1, 30'000))),
                   m_folder.writeCloud("empty.pcd", cloudOf({})),
                   m_folder.write("bad.pcd", "DATA"),
                   m_folder / "absent.bin",
                   m_folder / "posed",
                   m_folder / "loose"};
        for (const char* name : {"posed/0.pcd", "posed/1.pcd", "loose/scans/0.pcd", "loose/scans/1.pcd"})
            m_folder.writeCloud(name, cloudOf(sweepOf(evenBeams(8, 5, -15), 300)));
        m_folder.write("posed/poses.txt", "1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 1 0 1 0 0 0 0 1 0\n");
    }

    void act()
    {
        MainWindow& window = driver.window;
        QWidget* view = below(2) ? static_cast<QWidget*>(window.views().cloud()) : window.views().range();
        const auto somewhere = [&] { return QPointF(below(view->width()), below(view->height())); };
        const std::vector<std::function<void()>> actions{
            [&] { driver.type("SceneSpec::points", QString::number(1 + below(1 << below(18)))); },
            [&] {
                driver.type(oneOf({"ImageOptions::width", "ImageOptions::height"}),
                            QString::number(1 + below(700)));
            },
            [&] {
                driver.type(
                    oneOf({"ImageOptions::fovUpDeg", "ImageOptions::fovDownDeg", "ImageOptions::minRangeM",
                           "ImageOptions::maxRangeM", "x", "pitch", "point size"}),
                    QString::number(below(120) - 40));
            },
            [&] {
                chooseAny(oneOf({"SceneSpec::scene", "ImageOptions::rows", "ImageOptions::outside",
                                 "ExportOptions::colormap", "3D channel", "Image channel"}));
            },
            [&] {
                driver.choose("ImageOptions::sensor", oneOf({"fitted to the data", "vlp16", "overlapnet"}));
            },
            [&] { chooseAny("BackendChoice"); },
            [&] { driver.drop(m_files[below(int(m_files.size()))]); },
            [&] {
                driver.trigger(
                    oneOf({"Cancel the work", "Fit the cloud", "Top view", "Next scan", "Snap to the map",
                           "Undo", "Redo", "Play or pause", "Run continuously"}));
            },
            [&] {
                driver.click(
                    oneOf({"Remove what moved", "hide removed", "Fit to the data", "Put the sensor back"}));
            },
            [&] { WindowDriver::drag(view, somewhere(), somewhere()); },
            [&] {
                driver.trigger(oneOf(
                    {"Measure", "Select", "Clip", "Correct", "Hide the selection", "Keep only", "Show all"}));
            },
            [&] { WindowDriver::dragAlong(view, {somewhere()}); },
            [&] {
                below(3) ? driver.type(oneOf({"z to", "x from"}), QString::number(below(20) - 5))
                         : driver.click("clip the image");
            },
            [&] {
                window.saver().exportFigure(m_folder / "figure.png", {FigureViews(below(3)), 400, 300});
            },
            [&] { WindowDriver::hover(view, somewhere()); },
            [&] { window.saver().exportImage(m_folder / "export.npz", {}); },
            [&] {
                below(4) ? driver.trigger(oneOf({"Controls", "Timings", "Device", "Reset the layout"}))
                         : window.resize(900 + below(300), 500 + below(200));
            },
            [&] {
                auto* dock = driver.find<QDockWidget>(oneOf({"Controls", "Timings"}));
                dock->setFloating(below(4) == 0);
            }};
        actions[below(int(actions.size()))]();
        QTest::qWait(below(4) == 0 ? below(12) : 0);
    }

    // Lets the window come to rest, on what was last asked for.
    const Frame& rest()
    {
        if (driver.window.findChild<QAbstractButton*>("play")->text() == "Pause")
            driver.click("play");
        driver.window.session().set(&LiveRequest::continuous, false);
        return driver.settle();
    }

private:
    int below(int limit) { return int(m_random() % unsigned(limit)); }
    const char* oneOf(std::initializer_list<const char*> names)
    {
        return names.begin()[below(int(names.size()))];
    }
    void chooseAny(const char* name)
    {
        const auto* box = driver.find<QComboBox>(name);
        driver.choose(name, box->itemText(below(box->count())));
    }

    std::mt19937 m_random;
    Scratch m_folder;
    std::vector<Path> m_files;
    Answerer m_answerer{QMessageBox::Discard};

public:
    WindowDriver driver;
};

// Computed afresh from the request alone.
HostImage expectedImage(const Frame& frame)
{
    const Document& document = *frame.request.document;
    const auto cpu = makeCpuBackend();
    CloudProjector projector(*cpu);
    const Edits& edits = frame.request.edits;
    PointFilter filter{edits.hidden.of(frame.request.part()), edits.clipsImage ? edits.clip : std::nullopt};
    if (document.scene)
        projector.load(*document.scene);
    else
        projector.load(document.sequence ? document.sequence->read(frame.request.scan) : document.map.cloud);
    if (document.comparesScans()) {
        filter = filter.ofPart(document.map.pointsOf(frame.request.scan));
        filter.toBox = frame.plan.pose * frame.sensorOnScan.inverse();
    }
    projector.setFilter(filter);
    ImageOptions options = frame.request.options;
    if (document.comparesScans())
        options.pose.reset();
    if (document.sequence)
        projector.setView(SequenceFitter(*document.sequence).fit(options, {}), options);
    else
        projector.setView(options);
    return projector.image();
}

} // namespace

class MonkeyTest : public QObject {
    Q_OBJECT
private slots:
    void randomChangesLeaveNoStalePictureNoGlErrorAndNoLeak()
    {
        constexpr int rounds = 100, actionsPerRound = 30;
        Monkey monkey(1);
        std::int64_t warmHeap = 0, warmFree = 0;
        for (int round = 1; round <= rounds; ++round) {
            for (int i = 0; i < actionsPerRound; ++i)
                monkey.act();
            const Frame frame = monkey.rest();
            QVERIFY2(showsRanges(readBack(frame.image), expectedImage(frame)),
                     fmt::format("round {}: {}", round, frame.request.document->name).c_str());
            for (QOpenGLWidget* view : monkey.driver.window.findChildren<QOpenGLWidget*>()) {
                view->makeCurrent();
                QCOMPARE(view->context()->functions()->glGetError(), GLenum(GL_NO_ERROR));
                view->doneCurrent();
            }
            if (round == rounds / 4 || round == rounds) {
                monkey.driver.window.session().set(&LiveRequest::backend, backendUnderTest());
                monkey.driver.window.session().show(sceneDocument({Scene::Cube, 1000}), ImageOptions());
                monkey.driver.settle();
                warmHeap = round == rounds ? warmHeap : heapBytes();
                warmFree = round == rounds ? warmFree : testBackend().memory().freeBytes;
            }
        }
        constexpr std::int64_t slack = 96 << 20; // the pictures' buffers keep their largest size
        QVERIFY2(heapBytes() - warmHeap < slack, bytesText(double(heapBytes() - warmHeap)).c_str());
        if (testBackend().isCuda())
            QVERIFY(warmFree - testBackend().memory().freeBytes < slack);
    }

    void closingDuringWorkLeavesNoThreadBehind()
    {
        for (unsigned seed = 100; seed < 112; ++seed) {
            QPointer<QThread> worker;
            {
                Monkey monkey(seed);
                MainWindow& window = monkey.driver.window;
                worker = &window.session().worker();
                seed % 2 ? window.opener().open({.drive = DriveSpec()})
                         : window.session().generate({Scene::Street, 20'000'000});
                QTest::qWait(int(seed % 5) * 10);
                for (unsigned i = 0; i < seed % 4; ++i)
                    monkey.act();
                QVERIFY(worker->isRunning() && window.close());
            }
            QVERIFY(!worker);
        }
    }
};

const bool monkeyListed = addSuite<MonkeyTest>("monkey", OnBoth);

} // namespace rangeloom::test

#include "MonkeyTest.moc"
