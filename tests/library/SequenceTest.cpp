// Pairing scans with poses, joining them, and comparing them.
#include "io/clouds/CloudFile.h"
#include "io/images/Npy.h"
#include "pipeline/scans/SimulatedDrive.h"
#include "tests/support/Fixtures.h"

namespace rangeloom::test {
namespace {

std::string posesAlongX(const std::vector<double>& places)
{
    std::string text;
    for (const double x : places)
        text += fmt::format("1 0 0 {} 0 1 0 0 0 0 1 0\n", x);
    return text;
}

void writeScans(const Scratch& folder, const std::vector<std::string>& names)
{
    for (const std::string& name : names)
        folder.writeCloud(name, cloudOf({{10, 1, 2}}));
}

ScanSource openSequence(const Path& path, const ScanOptions& options)
{
    return openScans(path, options).source();
}

glm::dvec3 worldPoint(const ScanSource& scans, std::int64_t scan, std::int64_t point)
{
    return scans.inWorld(scan, scans.read(scan), scans.origin()).point(point);
}

QList<double> placesOf(const ScanSource& sequence)
{
    QList<double> places;
    for (const Pose& pose : sequence.poses)
        places << pose.position.x;
    return places;
}

} // namespace

class SequenceTest : public QObject {
    Q_OBJECT
private slots:
    void kittiCameraPosesGoThroughTr()
    {
        const Scratch folder;
        writeScans(folder, {"velodyne/000000.bin"});
        folder.write("poses.txt", "0 0 1 0 0 1 0 0 -1 0 0 3\n"); // 3 m ahead, turned right
        folder.write("calib.txt", "P0: 1 0 0 0 0 1 0 0 0 0 1 0\r\nTr: 0 -1 0 0 0 0 -1 0 1 0 0 -0.5\r\n");
        // (10, 1, 2) is (-1, -2, 9.5) to the camera, (9.5, -2, 4) in its world, and so:
        QVERIFY(glm::distance(worldPoint(openSequence(folder.path(), {}), 0, 0), {4.5, -9.5, 2}) < 1e-6);
        folder.write("calib.txt", "P0: 1 0 0 0 0 1 0 0 0 0 1 0\n");
        VERIFY_REFUSED(mergedCloud(openScans(folder.path())), "no Tr line");
    }

    void numberedScansTakeTheLineOfTheirNumber()
    {
        const Scratch folder;
        writeScans(folder, {"10.pcd", "2.pcd"});
        folder.write("poses.txt", posesAlongX({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
        QCOMPARE(placesOf(openSequence(folder.path(), {})), (QList<double>{2, 10}));
    }

    void asManyPosesAsScansPairInOrder()
    {
        for (const auto& names :
             {std::vector<std::string>{"1.pcd", "2.pcd"}, {"1700000000.25.pcd", "1700000000.5.pcd"}}) {
            const Scratch folder;
            writeScans(folder, names);
            folder.write("poses.txt", posesAlongX({5, 6}));
            const ScanSource sequence = openSequence(folder.path(), {});
            QCOMPARE(placesOf(sequence), (QList<double>{5, 6}));
            QCOMPARE(sequence.scanNames[0] + ".pcd", names[0]);
        }
    }

    void tumPosesPairByTime()
    {
        const Scratch folder;
        writeScans(folder, {"1700000000100000000.pcd", "1700000000250000000.pcd"});
        const Path poses = folder.write(
            "run.txt", "# t x y z qx qy qz qw\n1700000000.0 0 0 0 0 0 0 1\n1700000000.1 1 0 0 0 0 0 1\n"
                       "1700000000.2 2 0 0 0 0 0 1\n1700000000.3 3 0 0 0 0 0 1\n");
        const QList<double> places = placesOf(openSequence(folder.path(), {poses}));
        VERIFY_NEAR(places[0], 1, 1e-4);
        VERIFY_NEAR(places[1], 2.5, 1e-4);
    }

    void titlesSayWhichColumnIsWhich()
    {
        const Scratch folder;
        writeScans(folder, {"0.pcd"});
        for (const char* text :
             {"# format: timestamp tx ty tz qx qy qz qw in metres\n5 7 0 0 0 0 0 1\n",
              "#timestamp [ns],p_x [m],p_y [m],p_z [m],q_w [],q_x [],q_y [],q_z [],v_x\r5,7,0,0,1,0,0,0,9\r",
              "\"note\";\"qw\";\"qx\";\"qy\";\"qz\";\"X\";\"Y\";\"Z\";\"t\"\r\nfine;1;0;0;0;\"7\";0;0;5\r\n"})
            QVERIFY2(openSequence(folder.path(), {folder.write("run.csv", text)}).poses[0] ==
                         Pose::fromEuler({7, 0, 0}, {}),
                     text);
        VERIFY_REFUSED(openSequence(folder.path(), {folder.write("run.csv", "#N/A,0,0,0,0,0,0,1\n")}),
                       "line 1: '#N/A' is not");
    }

    void aViewpointPosesScansInEitherFrame()
    {
        for (const bool inWorld : {false, true}) {
            const Scratch folder;
            for (const int x : {0, 50}) {
                PointCloud scan = cloudOf({{inWorld ? x + 3 : 3, 1, 0}});
                scan.viewpoint = Pose::fromEuler({double(x), 0, 0}, {});
                folder.writeCloud(fmt::format("{}.pcd", x), scan);
            }
            const ScanSource sequence = openSequence(folder.path(), {});
            QCOMPARE(worldPoint(sequence, 1, 0).x, 53.0);
            QVERIFY(joined(sequence.notes).find(inWorld ? "world's" : "sensor's") != std::string::npos);
            folder.write("poses.txt", posesAlongX({0, 70}));
            QCOMPARE(worldPoint(openSequence(folder.path(), {}), 1, 0).x, 73.0);
        }
    }

    void aViewpointIsTestedAgainstTheRingsOfOneScan()
    {
        const Scratch folder;
        const Pose pose = streetPose(3);
        const PointCloud scan = streetScan(3).data();
        PointCloud world = scan.transformed(pose, {});
        world.viewpoint = pose;
        QVERIFY(readCloud(folder.writeCloud("world.pcd", world)).viewpoint());
        const Cloud local = readCloud(folder.writeCloud("local.pcd", Cloud(scan).withViewpoint(pose)));
        QVERIFY(!local.viewpoint() && joined(local.notes()).find("sensor's frame") != std::string::npos);
        // Together, each is still read in its own frame.
        const ScanSource both = openSequence(folder.path(), {});
        QVERIFY(glm::distance(worldPoint(both, 0, 99), worldPoint(both, 1, 99)) < 1e-4);

        // Nothing shows that a cloud without rings is in the sensor's frame, and our own exports never are.
        QVERIFY(
            readCloud(folder.writeCloud("map.pcd", Cloud(cloudOf(randomPoints(1, 9000))).withViewpoint(pose)))
                .viewpoint());
        project(Cloud(scan), {.pose = pose}).write(folder / "image.pcd");
        QVERIFY(readCloud(folder / "image.pcd").viewpoint());
    }

    void aTiltedScanFarFromTheOriginIsReadInItsOwnFrame()
    {
        const Scratch folder;
        const PointCloud scan = streetScan(0, {.rollDeg = 2}).data();
        for (const double x : {100.0, 300.0, 1200.0, 500'000.0}) {
            const Pose pose = Pose::fromEuler({x, 50, 2}, {0, 0, 30});
            const Cloud world =
                Cloud(scan.transformed(pose, originNear(positionOf(pose)))).withViewpoint(pose);
            QVERIFY(readCloud(folder.writeCloud("world.pcd", world)).viewpoint());
            const Cloud local = readCloud(folder.writeCloud("local.pcd", Cloud(scan).withViewpoint(pose)));
            QVERIFY(!local.viewpoint());
            // Saving it again keeps the pose.
            VERIFY_NEAR(readCloud(folder.writeCloud("again.pcd", local)).poseInWorld().value().position.x, x,
                        1e-6);
        }
    }

    void scansThatTurnOnTheSpotAreReadInTheFrameInWhichTheyAgree()
    {
        const PointCloud street = streetScan(0).data();
        for (const bool inWorld : {false, true}) {
            const Scratch folder;
            for (int scan = 0; scan < 4; ++scan) {
                const Pose pose = Pose::fromEuler({}, {0, 0, 25.0 * scan});
                const Cloud stored(inWorld ? street : street.transformed(pose.inverse(), {}));
                folder.writeCloud(fmt::format("{}.pcd", scan), stored.withViewpoint(pose));
            }
            QVERIFY(glm::distance(worldPoint(openSequence(folder.path(), {}), 3, 99), street.point(99)) <
                    1e-4);
        }
    }

    void badPosesAreRefused()
    {
        const Scratch folder;
        writeScans(folder, {"0.pcd", "1.pcd", "2.pcd"});
        VERIFY_REFUSED(openSequence(folder.path(), {}).requirePoses(), "no poses were found");
        folder.write("poses.txt", posesAlongX({0, 1}));
        VERIFY_REFUSED(mergedCloud(openScans(folder.path())), "2 poses for 3 scans");
        folder.write("poses.txt", posesAlongX({0, 1}) + "1e30 0 0 0 0 1 0 0 0 0 1 0\n");
        VERIFY_REFUSED(openSequence(folder.path(), {}), "line 3: the 3x3 part is not a rotation");
    }

    void aSavedDriveOpensAsItWas()
    {
        const Scratch folder;
        const ScanSource drive = simulateDrive({.scans = 8});
        saveDrive(drive, folder / "drive", {});
        const ScanSource opened = openSequence(folder / "drive", {}).frames(5, 7);
        VERIFY_NEAR(opened.timesS.at(1), 0.6, 1e-9);
        QCOMPARE(opened.size(), 2);
        QVERIFY(glm::distance(worldPoint(opened, 1, 99), worldPoint(drive, 6, 99)) < 1e-5);
        QVERIFY(findField(opened.read(0).fields, "label"));
        VERIFY_REFUSED(saveDrive(drive, folder / "drive", {}), "not empty");
    }

    void aMergedMapKeepsFieldsAndMillimetresAndThins()
    {
        const Scratch folder;
        folder.writeCloud("s/0.pcd", cloudOf({{1.25, 1, 1}, {0, 0, 0}, {1.75, 1, 1}},
                                             {fieldOf<float>("intensity", {1, 2, 3})}));
        folder.writeCloud("s/1.pcd",
                          cloudOf({{0.5, 1, 1}, {5, 1, 1}}, {fieldOf<float>("intensity", {4, 5})}));
        folder.write("s/poses.txt", posesAlongX({5000000.001, 5000001.001}));
        const ScanSource sequence = openSequence(folder / "s", {});
        QCOMPARE(merge(Sequence(sequence), folder / "map.pcd").invalid, 1);
        QCOMPARE(readPoints(folder / "map.pcd").size, 4);
        merge(Sequence(sequence), folder / "map.ply", {1, backendUnderTest()});
        const PointCloud thinned = readPoints(folder / "map.ply");
        QCOMPARE(thinned.size, 2);
        VERIFY_NEAR(thinned.point(1).x, 5000006.001, 1e-4);
        QCOMPARE(thinned.fields[0].at(0), 1.0);
        QCOMPARE(thinned.fields[0].at(1), 5.0);
    }

    void aMergedMapTurnsNormalsAndHoldsMillimetresFarAlong()
    {
        const Scratch folder;
        for (const char* name : {"s/0.pcd", "s/1.pcd"})
            folder.writeCloud(name,
                              cloudOf({{5, 0.002, 0}}, {fieldOf<float>("nx", {-1}), fieldOf<float>("ny", {0}),
                                                        fieldOf<float>("nz", {0})}));
        folder.write("s/poses.txt", posesAlongX({0}) + "0 -1 0 70000 1 0 0 0 0 0 1 0\n");
        const ScanSource sequence = openSequence(folder / "s", {});
        merge(Sequence(sequence), folder / "map.pcd");
        const Table map = readTable(folder / "map.pcd");
        VERIFY_NEAR(map.fields[0].at(1), 69999.998, 1e-6);
        VERIFY_NEAR(findField(map.fields, "normal_y")->at(1), -1, 1e-6);
        VERIFY_REFUSED(merge(Sequence(sequence), folder / "s/map.pcd"), "taken for one");
    }

    void timesThatMatchNoPoseAreRefused()
    {
        const Scratch folder;
        writeScans(folder, {"0.pcd", "1.pcd"});
        folder.write("times.txt", "0\n0.1\n");
        folder.write(
            "poses.txt",
            "1700000000.00 0 0 0 0 0 0 1\n1700000000.01 1 0 0 0 0 0 1\n1700000000.02 2 0 0 0 0 0 1\n");
        VERIFY_REFUSED(openSequence(folder.path(), {}), "are not theirs");
    }

    void residualsDifferencesAndMapImagesHoldTheirFormulas()
    {
        const Scratch folder;
        folder.writeCloud("s/0.pcd", cloudOf({{10, -0.01, 0}, {1, 30, 0}}));
        folder.writeCloud("s/1.pcd", cloudOf({{12, -0.01, 0}}));
        folder.write("s/poses.txt", posesAlongX({0, 1}));
        const auto secondImage = [&](SequenceView view) {
            const Path out = folder / settings::view.nameOf(view);
            exportDataset(openScans(folder / "s"), out,
                          {.image = kittiView(), .view = view, .backend = backendUnderTest()});
            return readNpy(InputFile(out / "1.npy")).values;
        };
        constexpr int ahead = 6 * 1024 + 512, left = 6 * 1024 + 256;
        const Field residual = secondImage(SequenceView::Residual), map = secondImage(SequenceView::Map);
        VERIFY_NEAR(residual.at(ahead), 3.0 / 12, 1e-5);
        QCOMPARE(residual.at(left), 0.0);
        VERIFY_NEAR(map.at(ahead), 9, 1e-4);
        VERIFY_NEAR(map.at(left), 30, 1e-4);
        VERIFY_NEAR(secondImage(SequenceView::Difference).at(ahead), 3, 1e-4);
    }
};

const bool sequenceListed = addSuite<SequenceTest>("sequence", OnBoth);

} // namespace rangeloom::test

#include "SequenceTest.moc"
