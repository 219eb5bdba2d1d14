// What a data set's images hold, and what its folder is left with, when exports follow one another.
#include "io/images/Npy.h"
#include "pipeline/scans/ScanSource.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"

#include <csignal>

namespace rangeloom::test {
namespace {

using Words = std::vector<std::string>;

class StreetDrive : public Scratch {
public:
    void save(const std::string& folder, int scans, const StreetScan& how = {}) const
    {
        for (int scan = 0; scan < scans; ++scan)
            writeCloud(Path(folder) / (numberedName(scan) + ".pcd"), streetScan(scan, how));
        write(Path(folder) / "poses.txt", streetPoses(scans));
    }

    Outcome exported(const std::string& from, const std::string& to, Words more = {}) const
    {
        more.insert(more.begin(), {"project", *this / from, "-o", *this / to, "--json"});
        return runProgram(more);
    }

    Field image(const std::string& folder, int scan) const
    {
        return readNpy(InputFile(*this / folder / (numberedName(scan) + ".npy"))).values;
    }

    std::string bytes(const std::string& folder, int scan) const
    {
        return contentsOf(*this / folder / (numberedName(scan) + ".npy"));
    }
};

QList<int> valuesOf(const Outcome& outcome, std::initializer_list<const char*> keys)
{
    QList<int> values;
    for (const char* key : keys)
        values << outcome.json()[key].toInt();
    return values;
}

} // namespace

class DatasetTest : public QObject {
    Q_OBJECT
private slots:
    void aTravellingViewpointDoesNotMoveSensorFrameScans()
    {
        const StreetDrive drive;
        drive.save("plain", 10);
        for (int scan = 0; scan < 10; ++scan)
            drive.writeCloud("posed/" + numberedName(scan) + ".pcd",
                             streetScan(scan).withViewpoint(streetPose(scan)));
        QCOMPARE(valuesOf(drive.exported("posed", "a"), {"height", "width", "kept"}),
                 QList({32, 500, 160'000}));
        drive.exported("plain", "b").json();
        for (int scan = 0; scan < 10; ++scan)
            QVERIFY(drive.bytes("a", scan) == drive.bytes("b", scan));
    }

    void tiltedScansKeepTheRowsOfTheirRings()
    {
        const StreetDrive drive;
        drive.save("in", 10, {.rollDeg = 2});
        QCOMPARE(valuesOf(drive.exported("in", "out", {"--rows", "beams", "--channel", "ring"}), {"height"}),
                 QList{32});
        drive.exported("in", "again", {"--sensor", drive / "out/sensor.json", "--channel", "ring"}).json();
        for (int scan = 0; scan < 10; ++scan) {
            const Field rings = drive.image("out", scan);
            for (std::int64_t pixel = 0; pixel < rings.rows; ++pixel) // an empty pixel is 0
                QVERIFY(rings.at(pixel) == 0 || std::int64_t(rings.at(pixel)) == pixel * 32 / rings.rows);
            QVERIFY(drive.bytes("again", scan) == drive.bytes("out", scan));
        }
    }

    void aRingThatOnlyOneScanHasGetsARow_data()
    {
        QTest::addColumn<int>("scans");
        QTest::addColumn<int>("ring");
        QTest::newRow("a middle ring") << 10 << 20;
        QTest::newRow("the top ring of a long drive") << 100 << 0;
    }

    void aRingThatOnlyOneScanHasGetsARow()
    {
        QFETCH(int, scans);
        QFETCH(int, ring);
        const StreetDrive drive;
        for (int scan = 0; scan < scans; ++scan)
            drive.writeCloud("in/" + numberedName(scan) + ".pcd",
                             streetScan(scan % 10, {.missingRing = scan + 1 < scans ? ring : -1}));
        QCOMPARE(valuesOf(drive.exported("in", "out"), {"height", "hidden"}), QList({32, 0}));
        QCOMPARE(valuesOf(drive.exported("in", "part", {"--frames", "0:2"}), {"height"}), QList{32});
    }

    void residualsOfSomeFramesAreThoseOfTheWholeRun()
    {
        const StreetDrive drive;
        drive.save("in", 10);
        drive.exported("in", "all", {"--view", "residual", "--gap", "2"}).json();
        drive.exported("in", "part", {"--view", "residual", "--gap", "2", "--frames", "5:8"}).json();
        for (int scan = 5; scan < 8; ++scan) {
            QVERIFY(drive.bytes("part", scan) == drive.bytes("all", scan));
            const std::vector<float> residuals = drive.image("part", scan).values<float>();
            QVERIFY(*std::max_element(residuals.begin(), residuals.end()) > 0);
        }
    }

    void aResidualHasTheRowsOfTheRangeImage()
    {
        const StreetDrive drive;
        drive.save("in", 4, {.rollDeg = 0.65, .hasGround = false, .lostEvery = 5});
        QCOMPARE(valuesOf(drive.exported("in", "range"), {"height"}), QList{32});
        drive.exported("in", "residual", {"--view", "residual"}).json();
        const Field range = drive.image("range", 3), residual = drive.image("residual", 3);
        for (std::int64_t pixel = 0; pixel < range.rows; ++pixel)
            QVERIFY(range.at(pixel) > 0 || residual.at(pixel) == 0);
    }

    void optionsAreHonouredOrRefused()
    {
        const StreetDrive drive;
        drive.save("in", 3);
        VERIFY_ENDS(drive.exported("in", "out", {"--view", "residual", "--map", "nowhere.ply"}), 2,
                    "--map goes with --view map");
        VERIFY_ENDS(drive.exported("in", "out", {"--view", "map", "--map", "nowhere.ply"}), 1,
                    "No such file");
        VERIFY_ENDS(drive.exported("in", "out", {"--labels", "nowhere"}), 1, "No such file");
        QVERIFY(!std::filesystem::exists(drive / "out"));
        VERIFY_ENDS(drive.exported("in", "out", {"--view", "difference", "--channel", "Range"}), 0, "");
    }

    void labelsThatNobodyNamedAndThatDoNotFitStopNothing()
    {
        const StreetDrive drive;
        drive.save("run2", 4);
        drive.write("labels/000002.label", std::string(size_t(4) * 77, 0));
        VERIFY_ENDS(runProgram({"merge", drive / "run2", "-o", drive / "map.pcd"}), 0, "labels left out");
        VERIFY_ENDS(runProgram({"clean", drive / "run2", "-o", drive / "cleaned"}), 0, "labels left out");
        VERIFY_ENDS(drive.exported("run2", "out", {"--format", "npz"}), 0, "labels left out");
    }

    void aFolderNeverHoldsImagesThatDoNotBelongTogether()
    {
        const StreetDrive drive;
        drive.save("in", 10);
        drive.save("short", 3, {.streetShiftM = 2});
        drive.exported("in", "out", {"--width", "1024"}).json();
        const std::string first = drive.bytes("out", 2), sensor = contentsOf(drive / "out/sensor.json");
        VERIFY_ENDS(drive.exported("in", "out", {"--width", "256", "--frames", "2:5"}), 1,
                    "7 images made with other settings");
        VERIFY_ENDS(drive.exported("short", "out", {"--width", "1024"}), 1, "7 images of other scans");
        std::filesystem::remove_all(drive / "in");
        drive.save("in", 3, {.streetShiftM = 2});
        VERIFY_ENDS(drive.exported("in", "out", {"--width", "1024"}), 1, "7 images of other scans");
        QVERIFY(drive.bytes("out", 2) == first && contentsOf(drive / "out/sensor.json") == sensor);
    }

    void partsOfOneDriveAndOtherFormatsShareAFolder()
    {
        const StreetDrive drive;
        drive.save("in", 4);
        QCOMPARE(valuesOf(drive.exported("in", "out", {"--frames", "0:2"}), {"written"}), QList{2});
        QCOMPARE(valuesOf(drive.exported("in", "out", {"--frames", "2:4"}), {"written"}), QList{2});
        QCOMPARE(valuesOf(drive.exported("in", "out", {"--skip-existing"}), {"skipped"}), QList{4});
        QCOMPARE(valuesOf(drive.exported("in", "out", {"--colormap", "turbo"}), {"written"}), QList{4});
        for (const char* scan : {"in/000000.pcd", "in/000001.pcd"})
            QCOMPARE(valuesOf(drive.exported(scan, "one-by-one/", {"--sensor", "vlp16"}), {"written"}),
                     QList{1});
    }

    void namedScansAreExportedAgainWithTheFoldersModel()
    {
        const StreetDrive drive;
        drive.save("in", 10, {.lostEvery = 7});
        drive.exported("in", "out", {"--rows", "uniform"}).json();
        const std::string first = drive.bytes("out", 3);
        QCOMPARE(valuesOf(drive.exported("in/000003.pcd", "out", {"--rows", "uniform"}), {"written"}),
                 QList{1});
        QVERIFY(drive.bytes("out", 3) == first);
    }

    void scansThatWereMovedOrCopiedAreStillTheSameScans()
    {
        const StreetDrive drive;
        drive.save("in", 4);
        drive.exported("in", "out", {"--frames", "0:2"}).json();
        std::filesystem::copy(drive / "in", drive / "copy");
        QCOMPARE(valuesOf(drive.exported("copy", "out", {"--frames", "2:4"}), {"written"}), QList{2});
        drive.exported("copy", "out", {"--format", "tif"}).json();
        QCOMPARE(valuesOf(drive.exported("in", "out", {"--skip-existing"}), {"skipped"}), QList{4});
    }

    void resumingRedoesAnImageThatWasDamagedOrWhosePosesChanged()
    {
        const StreetDrive drive;
        drive.save("in", 4);
        const Words resume{"--view", "residual", "--skip-existing"};
        drive.exported("in", "out", resume).json();
        const std::string first = drive.bytes("out", 1);
        drive.write("out/000001.npy", "");
        QCOMPARE(valuesOf(drive.exported("in", "out", resume), {"written", "skipped"}), QList({1, 3}));
        QVERIFY(drive.bytes("out", 1) == first);

        std::string poses;
        for (int scan = 0; scan < 4; ++scan)
            poses += fmt::format("1 0 0 {} 0 1 0 {} 0 0 1 0\n", 4 * scan, scan == 1 ? 0.3 : 0);
        drive.write("in/poses.txt", poses);
        drive.exported("in", "out", resume).json();
        drive.exported("in", "fresh", resume).json();
        QVERIFY(drive.bytes("out", 1) != first && drive.bytes("out", 1) == drive.bytes("fresh", 1));
    }

    void imagesOfDifferentMapsDoNotShareAFolder()
    {
        const StreetDrive drive;
        drive.save("in", 4);
        drive.exported("in", "out", {"--view", "map", "--frames", "0:2"}).json();
        VERIFY_ENDS(drive.exported("in", "out", {"--view", "map", "--frames", "2:4"}), 1, "other settings");
    }

    void aCancelledExportLeavesNoImagesOfAnotherSize()
    {
        const StreetDrive drive;
        drive.save("in", 100);
        const Sequence scans = openScans(drive / "in");
        exportDataset(scans, drive / "out", {.image = {.width = 128, .height = 8}});
        std::atomic<bool> stop = false;
        const auto stopSoon = [&](std::string_view what, double) { stop = stop || what == "Exporting"; };
        const Path out = drive / "out";
        const DatasetOptions narrower{.image = {.width = 64, .height = 8}};
        QVERIFY(throws<Cancelled>([&] { exportDataset(scans, out, narrower, {stopSoon, &stop}); }));
        for (int scan = 0; scan < 100; ++scan) {
            if (std::filesystem::exists(drive / "out" / (numberedName(scan) + ".npy")))
                QCOMPARE(drive.image("out", scan).rows, 64 * 8);
        }
    }

    void organisedCloudsAreNotWrittenWhereTheyWouldPassForScans()
    {
        const StreetDrive drive;
        drive.writeCloud("in/0.bin", streetScan(0));
        for (const char* output : {"in", "in/pcd"})
            VERIFY_ENDS(drive.exported("in", output, {"--format", "pcd"}), 1, "taken for one of the scans");
        VERIFY_ENDS(drive.exported("in", "in/images", {"--format", "pcd"}), 0, "");
    }

    void aFailedScanLeavesNoImageOfAnotherSize()
    {
        const StreetDrive drive;
        drive.save("in", 2);
        drive.exported("in", "out").json();
        drive.write("in/000001.pcd", "damaged");
        VERIFY_ENDS(drive.exported("in", "out"), 1, "000001.npy is still that of an earlier export");
        VERIFY_ENDS(drive.exported("in", "out", {"--width", "64"}), 1, "000001.pcd");
        QCOMPARE(namesIn(drive / "out"), "000000.json 000000.npy sensor.json");
    }

    void aUsersFileInPlaceOfASidecarIsNotRemovedWithTheOutdatedImages()
    {
        const StreetDrive drive;
        drive.save("in", 20);
        drive.exported("in", "out").json();
        const std::string first = drive.bytes("out", 0);
        const std::string notes = R"({"mine": true})";
        drive.write("out/000019.json", notes);
        VERIFY_ENDS(drive.exported("in", "out", {"--width", "64"}), 1, "000019.json");
        QCOMPARE(contentsOf(drive / "out/000019.json"), notes);
        QVERIFY(drive.bytes("out", 0) == first);
    }

    void anExportThatWritesNoImageRemovesNone()
    {
        const StreetDrive drive;
        drive.save("in", 1);
        drive.exported("in", "out").json();
        const std::string first = drive.bytes("out", 0);
        VERIFY_ENDS(drive.exported("in", "out", {"--channel", "nothing"}), 1,
                    "is removed if any image is written");
        QVERIFY(drive.bytes("out", 0) == first);
    }

    void resumingRedoesTheImagesOfScansThatWereReplaced()
    {
        const StreetDrive drive;
        drive.save("in", 10);
        drive.exported("in", "out").json();
        const auto earlier = std::filesystem::last_write_time(drive / "in/000000.pcd");
        drive.save("in", 10, {.streetShiftM = 2});
        for (const auto& entry : std::filesystem::directory_iterator(drive / "in"))
            std::filesystem::last_write_time(entry, earlier); // as a copy that keeps times leaves them
        QCOMPARE(valuesOf(drive.exported("in", "out", {"--skip-existing"}), {"written", "skipped"}),
                 QList({10, 0}));
        drive.exported("in", "fresh").json();
        QVERIFY(drive.bytes("out", 7) == drive.bytes("fresh", 7));

        drive.writeCloud("in/000010.pcd", streetScan(10, {.streetShiftM = 2}));
        QCOMPARE(valuesOf(drive.exported("in", "out", {"--skip-existing"}), {"written", "skipped"}),
                 QList({1, 10}));
    }

    void theFoldersOwnSensorFileCanBeSavedAndReadButIsNotReplaced()
    {
        const StreetDrive drive;
        drive.save("in", 3);
        const std::string sensor = drive / "out/sensor.json";
        drive.exported("in", "out", {"--save-sensor", sensor}).json();
        QCOMPARE(
            valuesOf(drive.exported("in", "out", {"--save-sensor", sensor, "--skip-existing"}), {"skipped"}),
            QList{3});
        const std::string before = contentsOf(sensor);
        VERIFY_ENDS(drive.exported("in", "out", {"--sensor", sensor, "--max-range", "30"}), 1,
                    "it is an input");
        VERIFY_ENDS(drive.exported("in", "out", {"--sensor", sensor}), 0, "");
        QCOMPARE(contentsOf(sensor), before);
    }

    void ofTwoExportsAtOnceOneIsRefused()
    {
        const StreetDrive drive;
        drive.save("other", 2);
        const Path first = drive.writeCloud("long/0.pcd", streetScan(0));
        for (int scan = 1; scan < 1000; ++scan)
            std::filesystem::create_hard_link(first, drive / fmt::format("long/{}.pcd", scan));
        Program running({"project", drive / "long", "-o", drive / "out", "--format", "npz"});
        for (const QDeadlineTimer patience(60'000);
             !std::filesystem::exists(drive / "out/0.npz") && !patience.hasExpired();)
            QThread::usleep(200);
        running.signal(SIGSTOP);
        const Outcome second = drive.exported("other", "out");
        running.signal(SIGCONT);
        VERIFY_ENDS(second, 1, "another run is writing there");
        VERIFY_ENDS(running.wait(), 0, "");
    }
};

const bool datasetListed = addSuite<DatasetTest>("dataset");

} // namespace rangeloom::test

#include "DatasetTest.moc"
