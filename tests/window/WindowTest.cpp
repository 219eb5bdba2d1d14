// The real window, driven as a user would.
#include "io/images/ImageFile.h"
#include "pipeline/live/Corrections.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"
#include "tests/window/WindowDriver.h"
#include "ui/dialogs/BenchDialog.h"

#include <QDockWidget>
#include <QPushButton>
#include <QSignalSpy>
#include <QSlider>

namespace rangeloom::test {

class WindowTest : public QObject {
    Q_OBJECT

    Scratch m_folder;

private slots:
    void theImageFollowsThePointsAndTheResolution()
    {
        WindowDriver driver;
        driver.type("SceneSpec::points", "123456");
        driver.type("ImageOptions::width", "700");
        driver.type("ImageOptions::height", "48");
        const Frame& frame = driver.settle();
        QCOMPARE(frame.counts.points(), 123'456);
        QCOMPARE(QSize(frame.image.width, frame.image.height), QSize(700, 48));
        driver.find<QSlider>("ImageOptions::width slider")->setValue(0);
        QCOMPARE(driver.settle().image.width, 16);
        driver.click("Fit to the data");
        QCOMPARE(driver.settle().image.width, 2048);
        QCOMPARE(driver.settle().counts.outside, 0);
    }

    void theLosslessSwitchShowsEveryLayer()
    {
        PointList points = sweepOf(evenBeams(16, 15, -15), 400);
        for (int i = 0; i < 1000; ++i)
            points.push_back(1.5 * points[size_t(6) * i]);
        WindowDriver driver;
        driver.drop(m_folder.writeCloud("dual.pcd", cloudOf(points)));
        QCOMPARE(driver.settle().counts.hidden, 1000);
        driver.click("ImageOptions::lossless");
        QCOMPARE(driver.settle().counts.kept, 7400);
        driver.type("LiveRequest::layer", "2");
        const SharedArray<Texel> texels = readBack(driver.settle().image);
        QCOMPARE(std::count_if(texels.begin(), texels.end(), [](Texel texel) { return texel.range > 0; }),
                 1000);
    }

    void aNarrowViewStaysWhileItsWidthChanges()
    {
        PointList points = randomPoints(1, 5000, 2);
        for (glm::dvec3& point : points)
            point.x += 70;
        WindowDriver driver;
        driver.drop(m_folder.writeCloud("far.pcd", cloudOf(points)));
        const SensorModel fitted = driver.settle().plan.model;
        driver.type("ImageOptions::width", "40");
        QCOMPARE(driver.settle().plan.model.spanDeg(), fitted.spanDeg());
        driver.type("ImageOptions::fovLeftDeg", "0");
        const Frame& frame = driver.settle();
        QCOMPARE(QSize(frame.image.width, frame.image.height), QSize(40, fitted.height));
        VERIFY_NEAR(double(frame.counts.outside), 2500, 150);
    }

    void onlyWhatChangedIsComputed()
    {
        WindowDriver driver;
        QTest::qWait(300);
        driver.settle();
        const QSignalSpy frames(&driver.window.session(), &Session::frameShown);
        driver.choose("ExportOptions::colormap", "magma");
        QTest::qWait(200);
        QCOMPARE(frames.size(), 0);
        WindowDriver::drag(driver.window.views().cloud(), {10, 10}, {60, 30});
        QVERIFY(driver.settle().viewIsNew && !driver.settle().imageIsNew && !driver.settle().times.project);
        driver.choose("Image channel", "intensity");
        QVERIFY(driver.settle().imageIsNew && !driver.settle().viewIsNew && !driver.settle().times.project);
    }

    void draggingTheSensorMovesTheImage()
    {
        WindowDriver driver;
        CloudView* view = driver.window.views().cloud();
        const Counts before = driver.settle().counts;
        const QPointF sensor = view->placeOf({0, 0, 0}).value();
        WindowDriver::drag(view, sensor, sensor + QPointF(30, 10));
        QVERIFY(driver.settle().counts != before);
        QVERIFY(QLineF(view->placeOf(positionOf(driver.settle().plan.pose)).value(), sensor + QPointF(30, 10))
                    .length() < 1);
        driver.type("yaw", "45");
        VERIFY_NEAR(driver.settle().plan.pose.rollPitchYawDeg().z, 45, 1e-9);
    }

    void aFailedLoadKeepsWhatWasShown()
    {
        WindowDriver driver;
        const Path good = m_folder.writeCloud("<b>good.pcd", cloudOf(randomPoints(1, 777)));
        driver.drop(good);
        QCOMPARE(driver.settle().counts.points(), 777);
        QCOMPARE(Opener::recentPaths().value(0), good.c_str());
        driver.drop(m_folder.write("bad.pcd", "nonsense"));
        QCOMPARE(driver.settle().counts.points(), 777);
        QVERIFY(driver.window.banner().text().contains("bad.pcd: line 1"));
    }

    void hoveringInEitherViewPicksThePointToTheMillimetre()
    {
        WindowDriver driver;
        const glm::dvec3 wanted(500003.123, 5000000.2, 1.5);
        PointCloud cloud = cloudOf({{499990, 4999980, -1}, wanted});
        cloud.viewpoint = Pose::fromEuler({500000, 4999990, 0}, {});
        driver.window.opener().open({m_folder.writeCloud("utm.pcd", cloud)},
                                    ImageOptions{.width = 8, .height = 2, .fovUpDeg = 20, .fovDownDeg = -20});
        driver.settle();
        CloudView* view = driver.window.views().cloud();
        RangeCanvas* range = driver.window.views().range();
        WindowDriver::hover(range, {range->width() * 2.5 / 8, range->height() / 4.0});
        QTRY_VERIFY(view->pick());
        QVERIFY(view->pick().value().index == 1 && glm::distance(view->pick().value().point, wanted) < 1e-3);
        WindowDriver::hover(range, {1, 1});
        QTRY_VERIFY(!view->pick());
        driver.trigger("Fit the cloud");
        driver.settle();
        WindowDriver::hover(view, view->placeOf(wanted).value());
        QTRY_VERIFY(view->pick());
        QCOMPARE(QPoint(view->pick().value().row, view->pick().value().column), QPoint(0, 2));
    }

    void sixteenRowsAreStretchedWithoutSmoothing()
    {
        WindowDriver driver;
        PointList points = sweepOf(evenBeams(16, 15, -15), 360);
        for (size_t i = 0; i < points.size(); ++i)
            points[i] = glm::normalize(points[i]) * (i / 360 % 2 ? 5.0 : 30.0);
        driver.drop(m_folder.writeCloud("stripes.pcd", cloudOf(points)));
        QCOMPARE(driver.settle().image.height, 16);
        const QImage shown = driver.window.views().range()->grabFramebuffer();
        int changes = 0;
        for (int y = 1; y < shown.height(); ++y)
            changes += shown.pixel(100, y) != shown.pixel(100, y - 1);
        QCOMPARE(changes, 15);
    }

    void anExportHasTheBytesOfTheCommandLine()
    {
        WindowDriver driver;
        const Path scan = m_folder.writeCloud("scan.pcd", cloudOf(sweepOf(evenBeams(16, 15, -15), 500)));
        driver.drop(scan);
        driver.settle();
        driver.type("ImageOptions::width", "400");
        for (const ImageFormat& each : imageFormatTable()) {
            const std::string format = each.name();
            driver.window.saver().exportImage(m_folder / ("window." + format), {});
            driver.settle();
            VERIFY_ENDS(
                runProgram({"project", scan, "--width", "400", "-o", m_folder / ("command." + format)}), 0,
                "");
            QVERIFY2(contentsOf(m_folder / ("window." + format)) ==
                         contentsOf(m_folder / ("command." + format)),
                     format.c_str());
        }
    }

    void aDrivePlaysAndIsCleaned()
    {
        WindowDriver driver;
        QVERIFY(driver.find<QDockWidget>("Cleaning")->isHidden() &&
                !driver.find<QSlider>("timeline")->isVisible());
        driver.window.opener().open({.drive = DriveSpec{.scans = 5}});
        QCOMPARE(driver.settle().bands, 3);
        driver.trigger("Next scan");
        VERIFY_NEAR(driver.settle().plan.pose.position.x, 1, 0.1);
        driver.trigger("Play or pause");
        QTRY_VERIFY_WITH_TIMEOUT(driver.window.session().request().scan > 2, 60'000);
        driver.trigger("Play or pause");

        QCOMPARE(driver.window.width(), 1200);

        driver.click("Remove what moved");
        const std::int64_t removed = driver.settle().request.cleaned->result.summary.movingPoints;
        QVERIFY(removed > 0);
        driver.click("hide removed");
        const LiveRequest request = driver.settle().request; // the map lacks the scan that is shown
        const auto& ofScan = request.cleaned->result.partition.parts[request.scan];
        QCOMPARE(driver.settle().pointsNotShown, removed - std::count(ofScan.begin(), ofScan.end(), 1));
        QCOMPARE(driver.settle().counts.invalid, 0);
        driver.window.saver().saveCleaning(m_folder / "clean", CleanOutput::MapAndScans);
        driver.settle();
        QCOMPARE(namesIn(m_folder / "clean"), "dynamic.pcd labels scans static.pcd");
    }

    void theBenchmarkPlotsInTheBackgroundAndCancels()
    {
        WindowDriver driver;
        driver.trigger("Benchmark");
        driver.click("Run");
        const auto* dialog = dynamic_cast<BenchDialog*>(driver.window.findChild<QDialog*>());
        QTRY_VERIFY_WITH_TIMEOUT(dialog->rows().size() >= 3, 120'000);
        driver.click("Run");
        QTRY_COMPARE_WITH_TIMEOUT(driver.find<QPushButton>("Run")->text(), "Run", 120'000);
        QVERIFY(dialog->rows().back().points < 1'000'000'000);
    }

    void theLayoutIsRemembered()
    {
        for (const bool first : {true, false}) {
            WindowDriver driver;
            QCOMPARE(driver.find<QDockWidget>("Timings")->isHidden(), !first);
            driver.trigger("Timings");
            driver.window.close();
        }
    }
};

const bool windowListed = addSuite<WindowTest>("window", OnBoth);

} // namespace rangeloom::test

#include "WindowTest.moc"
