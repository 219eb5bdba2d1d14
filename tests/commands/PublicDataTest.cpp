// Real scans, against what other tools read and published. RANGELOOM_TEST_DATA names their folder.
#include "io/clouds/CloudFile.h"
#include "io/images/Npy.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"

namespace rangeloom::test {

class PublicDataTest : public QObject {
    Q_OBJECT

    static constexpr const char* nuScenes =
        "nuscenes/n015-2018-07-24-11-22-45+0800__LIDAR_TOP__1532402927647951.pcd.bin";

private slots:
    void everyCloudHasItsListedCountsAndBounds_data()
    {
        QTest::addColumn<QStringList>("row");
        for (const QString& line : QString::fromStdString(contentsOf(publicFile("files.tsv"))).split('\n')) {
            if (const QStringList row = line.split('\t');
                findCloudFormat(row[0].toStdString()) && !row[1].isEmpty())
                QTest::newRow(qPrintable(row[0])) << row;
        }
    }

    void everyCloudHasItsListedCountsAndBounds()
    {
        QFETCH(QStringList, row);
        const Path path = publicFile(row[0].toStdString());
        if (row[2].isEmpty()) {
            VERIFY_REFUSED(readTable(path), "it has no x, y and z; its fields are");
            return;
        }
        const Table table = readTable(path);
        const FiniteBounds bounds = finiteBounds(table);
        QCOMPARE(table.rows, row[1].toLongLong());
        QCOMPARE(bounds.count, row[2].toLongLong());
        for (int i = 0; i < 6 && bounds.count > 0; ++i)
            VERIFY_NEAR((i < 3 ? bounds.min : bounds.max)[i % 3], row[4 + i].toDouble(),
                        1e-6 + 1e-9 * std::abs(row[4 + i].toDouble()));
        const Counts counts = imageOf(PointCloud::fromTable(table)).counts;
        QCOMPARE(counts.points(), table.rows);
        QCOMPARE(counts.outside, 0);
    }

    void aKittiScanGivesOverlapNetsPublishedImage()
    {
        const Scratch folder;
        VERIFY_ENDS(
            runProgram({"project", publicFile("kitti/odometry_00_000000.bin"), "--width", "900", "--height",
                        "64", "--fov-up", "3", "--fov-down", "-25", "--max-range", "50", "--outside", "clamp",
                        "--backend", settings::backend.nameOf(backendUnderTest()), "-o", folder / "r.npy"}),
            0, "");
        const Field ours = readNpy(InputFile(folder / "r.npy")).values;
        const Field theirs = readNpy(InputFile(publicFile("published/overlapnet/depth_000000.npy"))).values;
        int same = 0;
        for (int i = 0; i < 64 * 900; ++i)
            same += std::abs(ours.at(i) - theirs.at(i)) <= 1e-3;
        QVERIFY(same >= 0.9995 * 64 * 900);
    }

    void aKittiScanGivesOverlapNetsPublishedIntensities()
    {
        const Scratch folder;
        VERIFY_ENDS(
            runProgram({"project", publicFile("kitti/odometry_00_000000.bin"), "--sensor", "overlapnet",
                        "--channel", "intensity", "--empty", "-1", "-o", folder / "i.npy"}),
            0, "");
        const Field ours = readNpy(InputFile(folder / "i.npy")).values;
        const Field theirs =
            readNpy(InputFile(publicFile("published/overlapnet/intensity_000000.npy"))).values;
        int same = 0;
        for (int i = 0; i < 64 * 900; ++i)
            same += ours.at(i) == theirs.at(i);
        QVERIFY(same >= 0.9995 * 64 * 900);
    }

    void sweepsKeepTheirPointsInADenseImage_data()
    {
        QTest::addColumn<int>("percent");
        QTest::newRow("kitti/odometry_00_000000.bin") << 90;
        for (int scan = 0; scan < 10; ++scan)
            QTest::addRow("semantickitti-04/velodyne/%06d.bin", scan) << 90;
        QTest::newRow("bin/rellis_vlp32_000104.bin") << 97;
        QTest::newRow("pcd/opencalib_top_64beam.pcd") << 97;
        QTest::newRow("pcd/nebula_hesai_40p.pcd") << 93;
        QTest::newRow("pcd/fast_gicp_hdl32_251370668.pcd") << 98;
        QTest::newRow(nuScenes) << 81;
    }

    void sweepsKeepTheirPointsInADenseImage()
    {
        QFETCH(int, percent);
        const HostImage image = imageOf(readPoints(publicFile(QTest::currentDataTag())));
        QVERIFY2(image.counts.percentOfValid(image.counts.kept) >= percent, image.counts.text().c_str());
        QVERIFY(2 * image.model.pixels() <= 5 * image.counts.valid());
    }

    void aRenamedNuScenesSweepIsStillFiveFloats()
    {
        const Scratch folder;
        QCOMPARE(readTable(folder.write("velodyne/scan.bin", contentsOf(publicFile(nuScenes)))).rows, 34'688);
    }

    void aRealDriveIsCleaned()
    {
        const CleanScore score =
            clean(openScans(publicFile("semantickitti-04")), {.backend = backendUnderTest()})
                .summary()
                .score.value();
        QVERIFY2(score.staticAccuracy() >= 99.5 && score.associatedAccuracy() >= 96, score.text().c_str());
    }
};

const bool publicDataListed = addSuite<PublicDataTest>("public-data", OnBoth | PublicData);

} // namespace rangeloom::test

#include "PublicDataTest.moc"
