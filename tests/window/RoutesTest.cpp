// One scan has the same pixels on every route: alone, in a folder, in a comparison, in the window, and
// through the public interface.
#include "io/images/Npy.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"
#include "tests/window/WindowDriver.h"

namespace rangeloom::test {

class RoutesTest : public QObject {
    Q_OBJECT

    enum Stored { WithPoseFile, WithViewpoints, InTheWorld };

private slots:
    void oneScanHasTheSamePixelsOnEveryRoute_data()
    {
        QTest::addColumn<int>("stored");
        QTest::addColumn<double>("rollDeg");
        QTest::addColumn<QString>("rows");
        QTest::newRow("tilted, with a pose file") << int(WithPoseFile) << 0.65 << "auto";
        QTest::newRow("tilted further, with beams asked for") << int(WithPoseFile) << 2.0 << "beams";
        QTest::newRow("even rows") << int(WithPoseFile) << 0.0 << "uniform";
        QTest::newRow("in the sensor's frame, with a travelling VIEWPOINT")
            << int(WithViewpoints) << 0.0 << "auto";
        QTest::newRow("tilted, in the world's frame") << int(InTheWorld) << 0.65 << "auto";
    }

    void oneScanHasTheSamePixelsOnEveryRoute()
    {
        QFETCH(int, stored);
        QFETCH(double, rollDeg);
        QFETCH(QString, rows);
        const Scratch folder;
        for (int scan = 0; scan < 4; ++scan) {
            Cloud cloud = streetScan(scan, {.rollDeg = rollDeg, .hasGround = false, .lostEvery = 5});
            if (stored == InTheWorld)
                cloud = Cloud(cloud.data().transformed(streetPose(scan), {}));
            folder.writeCloud(fmt::format("in/{}.pcd", scan),
                              stored == WithPoseFile ? cloud : cloud.withViewpoint(streetPose(scan)));
        }
        if (stored == WithPoseFile)
            folder.write("in/poses.txt", streetPoses(4));
        const std::string backend = settings::backend.nameOf(backendUnderTest());
        const auto command = [&](const Path& input, const char* output, const char* image,
                                 std::vector<std::string> more = {}) {
            more.insert(more.end(), {"--rows", rows.toStdString(), "--backend", backend, "--json"});
            more.insert(more.begin(), {"project", folder / input, "-o", folder / output});
            runProgram(more).json();
            return readNpy(InputFile(folder / image)).values.values<float>();
        };

        const std::vector<float> inFolder = command("in", "all", "all/2.npy");
        QVERIFY(std::count_if(inFolder.begin(), inFolder.end(), [](float range) { return range > 0; }) >
                8'000);
        QVERIFY(command("in", "part", "part/2.npy", {"--frames", "2:3"}) == inFolder);
        QVERIFY(command("in/2.pcd", "one.npy", "one.npy", {"--sensor", folder / "all/sensor.json"}) ==
                inFolder);
        QVERIFY(command("in/2.pcd", "fitted.npy", "fitted.npy") ==
                command("in/2.pcd", "only/", "only/2.npy"));

        // The comparisons have the pixels of this very image.
        const std::vector<float> difference =
            command("in", "difference", "difference/2.npy", {"--view", "difference"});
        const std::vector<float> residual =
            command("in", "residual", "residual/2.npy", {"--view", "residual"});
        QVERIFY(std::ranges::count_if(difference, [](float value) { return std::isfinite(value); }) > 4'000);
        for (size_t pixel = 0; pixel < inFolder.size(); ++pixel) {
            QVERIFY(inFolder[pixel] > 0 || std::isnan(difference[pixel]));
            QVERIFY(inFolder[pixel] > 0 || residual[pixel] == 0);
        }

        const ImageOptions options{.rows = settings::rows.parse(rows.toStdString())};
        const Sequence scans = openScans(folder / "in");
        Projector projector(backendUnderTest() == BackendChoice::Cuda ? Context::cuda() : Context::cpu(),
                            fitSensor(scans, options));
        QCOMPARE(projector.sensor().beams.size(), rows == "uniform" ? 0U : 32U);
        const RangeImage ofCloud = projector.project(scans[2].cloud);
        QVERIFY(ofCloud.channel("range") == inFolder);

        // And from the caller's own memory, with the sensor's ring numbers.
        const Cloud third = scans[2].cloud;
        const PointArrays arrays = third.data().arrays();
        const std::vector<float> rings = findField(third.data().fields, "ring")->values<float>();
        const PointsView points{Memory::Host, Precision::Float32, arrays.x,     arrays.y,
                                arrays.z,     arrays.count,       sizeof(float)};
        QVERIFY(projector.project(points.withRings(rings.data()), ofCloud.pose()).channel("range") ==
                inFolder);

        WindowDriver driver;
        const auto shown = [&] {
            std::vector<float> ranges;
            for (const Texel& texel : readBack(driver.settle().image))
                ranges.push_back(texel.range);
            return ranges;
        };
        driver.window.opener().open({folder / "in"}, options);
        driver.settle();
        driver.window.session().set(&LiveRequest::scan, 2);
        QVERIFY(shown() == inFolder);
        driver.window.opener().open({folder / "in/2.pcd"}, ImageOptions{.sensor = projector.sensor()});
        QVERIFY(shown() == inFolder);
    }
};

const bool routesListed = addSuite<RoutesTest>("routes", OnBoth);

} // namespace rangeloom::test

#include "RoutesTest.moc"
