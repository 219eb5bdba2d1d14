// Files, sequences and cleaning through the shared library, as another program would use them.
#include "tests/interface/Buffers.h"
#include "tests/support/Program.h"

namespace rangeloom::test {

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void aCloudIsWrittenAndReadInEveryFormat()
    {
        const Scratch folder;
        const Cloud scan = streetScan(0);
        for (const FileFormat& format : cloudFormats()) {
            const Path path = folder / ("scan" + format.extension);
            if (!format.canWrite) {
                VERIFY_REFUSED(scan.write(path), "a cloud is written as");
                continue;
            }
            const bool losesRing = !scan.write(path).empty(), isLas = format.extension == ".las";
            const Cloud back = readCloud(path);
            QCOMPARE(back.size(), 16'000);
            VERIFY_NEAR(glm::distance(toGlm(back.point(77)), toGlm(scan.point(77))), 0, isLas ? 1e-4 : 0);
            QVERIFY(back.field(isLas ? "original_intensity" : "intensity") == scan.field("intensity"));
            QCOMPARE(std::ranges::count(back.fieldNames(), "ring"), losesRing ? 0 : 1);
        }
    }

    void oneCallGivesTheFileOfTheCommand()
    {
        const Scratch folder;
        const Path scan = folder.writeCloud("scan.pcd", streetScan(0, {.rollDeg = 0.65, .hasGround = false}));
        const RangeImage image = project(readCloud(scan), {}, testContext());
        QVERIFY(image.height() == 32 && image.sensor() == fitSensor(readCloud(scan)));
        for (const FileFormat& format : imageFormats()) {
            image.write(folder / ("library" + format.extension));
            VERIFY_ENDS(runProgram({"project", scan, "-o", folder / ("command" + format.extension)}), 0, "");
            QVERIFY(contentsOf(folder / ("library" + format.extension)) ==
                    contentsOf(folder / ("command" + format.extension)));
            QCOMPARE(unproject(folder / ("library" + format.extension)).size(), image.counts().kept);
        }
        image.sensor().save(folder / "sensor.json");
        QVERIFY(SensorModel::load(folder / "sensor.json") == image.sensor());
    }

    void aSequenceGivesItsScansWithTheirPosesAndTimes()
    {
        const Scratch folder;
        for (int scan = 0; scan < 3; ++scan)
            folder.writeCloud(fmt::format("velodyne/{}.pcd", scan), streetScan(scan));
        folder.write("poses.txt", streetPoses(3));
        folder.write("times.txt", "10\n10.5\n11\n");
        QStringList seen;
        for (const Scan& scan : openScans(folder.path()).frames(1, 9))
            seen << fmt::format("{} {} {} {}", scan.name, scan.cloud.size(), scan.pose.value().position.x,
                                scan.timeS.value())
                        .c_str();
        QCOMPARE(seen, (QStringList{"1 16000 4 10.5", "2 16000 8 11"}));
        QCOMPARE(merge(openScans(folder.path()), folder / "map.ply").written, 48'000);
        const Cloud map = mergedCloud(openScans(folder.path()));
        QCOMPARE(map.size(), 48'000);
        VERIFY_NEAR(map.point(32'005).x, (streetPose(2) * streetScan(2).point(5)).x, 1e-4);
    }

    void partsOfASequenceInMemoryShareAFolder()
    {
        const Scratch folder;
        const Sequence scans({streetScan(0), streetScan(1)}, {});
        exportDataset(scans.frames(0, 1), folder.path());
        exportDataset(scans.frames(1, 2), folder.path());
        QCOMPARE(exportDataset(scans, folder.path(), {.skipExisting = true}).skipped, 2);
    }

    void everyFormOfAPoseMovesAPointAlike()
    {
        const auto matrix = [](int row, int column) {
            constexpr std::array<double, 12> quarterTurn{0, -1, 0, 1, 1, 0, 0, 2, 0, 0, 1, 3};
            return quarterTurn[4 * row + column];
        };
        for (const Pose& pose : {Pose::fromMatrix(matrix), Pose::fromEuler({1, 2, 3}, {0, 0, 90}),
                                 Pose::fromQuaternion({1, 2, 3}, std::sqrt(0.5), 0, 0, std::sqrt(0.5))})
            QVERIFY(glm::distance(pose * glm::dvec3(10, 0, 0), glm::dvec3(1, 12, 3)) < 1e-12);
    }

    void theBestContextSaysWhyItIsNotCuda()
    {
        const Context best = Context::best();
        QCOMPARE(best.whyNotCuda().empty(), best.isCuda());
        QVERIFY(best.isCuda() || backendUnderTest() != BackendChoice::Cuda);
    }

    void scansInMemoryAreCleaned()
    {
        std::vector<Cloud> scans;
        std::vector<Pose> poses;
        for (int scan = 0; scan < 6; ++scan) {
            // In one scan, a board stands 4 m to the left and hides the wall.
            const Cloud street = streetScan(scan);
            std::vector<glm::dvec3> points;
            for (std::int64_t i = 0; i < street.size(); ++i) {
                const glm::dvec3 p = toGlm(street.point(i)), onBoard = p * (4 / p.y);
                points.push_back(scan == 3 && p.y > 4 && std::abs(onBoard.x) < 1 && onBoard.z < 0 ? onBoard
                                                                                                  : p);
            }
            scans.emplace_back(PointsView::onHost(points.data(), std::ssize(points)));
            poses.push_back(streetPose(scan));
        }
        const Cleaning cleaning = clean({scans, poses}, {.backend = backendUnderTest()});
        const std::vector<PointLabel> labels = cleaning.labels(3);
        std::int64_t onBoard = 0, removed = 0;
        for (std::int64_t i = 0; i < std::ssize(labels); ++i) {
            const bool isBoard = std::abs(scans[3].point(i).y - 4) < 1e-6;
            onBoard += isBoard;
            removed += isBoard && labels[i] == PointLabel::Moving;
        }
        QVERIFY(onBoard > 500 && removed > onBoard * 9 / 10);
        QVERIFY(cleaning.summary().movingPoints < 2 * onBoard);
    }

    void errorsAreTypedAndSpeakTheLibrarysTerms()
    {
        const Scratch folder;
        const Cloud scan = streetScan(0);
        QVERIFY(throws<FileError>([&] { readCloud(folder / "absent.pcd"); }));
        QVERIFY(throws<FileError>(
            [&] { readCloud(folder.write("a.bin", bytesOf(1.f, 2.f, 3.f, 4.f, 5.f, 6.f))); }));
        QVERIFY(throws<UsageError>([&] { SensorModel::preset("nothing"); }));
        QVERIFY(throws<UsageError>([&] { project(scan, {.height = 4, .rows = Rows::Beams}); }));
        QVERIFY(
            throws<UsageError>([&] { project(scan).write(folder / "a.npy", {.colormap = Colormap::Grey}); }));
        QVERIFY(throws<UsageError>([&] { clean({{scan}, {Pose()}}, {{.marginM = -1}}); }));
        QVERIFY(throws<DataError>([&] { project(scan).channel("nothing"); }));
        QVERIFY(throws<DataError>([&] { Pose::fromRows({}); }));
        const Pose diverged = Pose::fromEuler({}, {0, NAN, 0});
        QVERIFY(throws<DataError>([&] { project(scan, {.pose = diverged}); }));
        QVERIFY(throws<DataError>([&] { Sequence({scan}, {diverged}); }));
        QVERIFY(throws<DataError>([&] { scan.withViewpoint(diverged); }));
        QVERIFY(throws<UsageError>([&] { scan.withField("t", std::vector{1.f}); }));
        std::filesystem::create_symlink("loop.pcd", folder / "loop.pcd");
        QVERIFY(throws<FileError>([&] { readCloud(folder / "loop.pcd"); }));
        const Sequence named = openScans({folder.writeCloud("good.pcd", scan), folder / "loop.pcd"});
        QCOMPARE(exportDataset(named, folder / "some").failures.at(0).scan, 1);
        const std::atomic<bool> stop = true;
        QVERIFY(throws<Cancelled>([&] { exportDataset({{scan}, {}}, folder / "out", {}, {{}, &stop}); }));
    }
};

const bool filesListed = addSuite<FilesTest>("files", OnBoth);

} // namespace rangeloom::test

#include "FilesTest.moc"
