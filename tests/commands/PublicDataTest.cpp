// Real scans, against what other tools read and published. RANGELOOM_TEST_DATA names their folder.
#include "io/clouds/CloudFile.h"
#include "io/images/Npy.h"
#include "tests/support/Program.h"
#include "tests/support/Sweeps.h"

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
        QTest::newRow(nuScenes) << 95;
    }

    void sweepsKeepTheirPointsInADenseImage()
    {
        QFETCH(int, percent);
        const HostImage image = imageOf(readPoints(publicFile(QTest::currentDataTag())));
        QVERIFY2(image.counts.percentOfValid(image.counts.kept) >= percent, image.counts.text().c_str());
        QVERIFY(2 * image.model.pixels() <= 5 * image.counts.valid());
    }

    void sweepsOfOtherKindsGetTheirOwnRows()
    {
        const HostImage onVehicle =
            imageOf(readPoints(publicFile("clouds/patchwork_128beam_vehicle_frame.pcd")));
        QVERIFY(onVehicle.model.height == 127 && keptShare(onVehicle) > 0.99);
        VERIFY_NEAR(distanceBetween(onVehicle.pose, {.position = {-2.6, 0, 1.87}}), 0, 0.01);
        const HostImage withStrays =
            imageOf(readPoints(publicFile("clouds/pcllearning_32beam_organised.ply")));
        QVERIFY(withStrays.model.height == 32 && keptShare(withStrays) > 0.99);
        VERIFY_NEAR(imageOf(readPoints(publicFile("pcd/fast_gicp_hdl32_251370668.pcd"))).model.width, 2159,
                    10);
        const HostImage kitti = imageOf(readPoints(publicFile("kitti/odometry_00_000000.bin")));
        QVERIFY(kitti.model.width == 2111 && kitti.counts.hidden == 9667); // as in 0.1.0
    }

    void otherCloudsGetASolidPicture()
    {
        for (const char* name :
             {"pcldata_kinect_person.pcd", "pcldata_room_scan2.pcd", "gtsam_kitti07_thinned.bin",
              "gtsam_ouster_thinned.bin", "pcldata_distant_object.pcd", "mlcc_livox_narrow.pcd"}) {
            const HostImage image = imageOf(readPoints(publicFile("clouds") / name));
            QVERIFY2(filledShare(image) >= 0.2 && keptShare(image) >= 0.25 && image.counts.outside == 0,
                     name);
        }
    }

    void noSweepLosesAPointInALosslessImage_data()
    {
        sweepsKeepTheirPointsInADenseImage_data();
        for (const char* name :
             {"clouds/patchwork_128beam_vehicle_frame.pcd", "clouds/pcllearning_32beam_organised.ply",
              "clouds/kitti_raw_object_000002.bin", "kitti/object_000008_camera_fov.bin",
              "mulran-kaist03/Scans/000000.pcd", "pcd/nebula_hesai_at128.pcd",
              "pcd/nebula_velodyne_vlp16.pcd", "pcd/pcdrs_binary.pcd"})
            QTest::newRow(name) << 0;
    }

    void noSweepLosesAPointInALosslessImage()
    {
        const PointCloud cloud = readPoints(publicFile(QTest::currentDataTag()));
        const HostImage image = imageOf(cloud, {.lossless = true});
        QCOMPARE(keptShare(image), 1.0);
        QVERIFY(2 * image.model.pixelsOfAllLayers() <= 5 * imageOf(cloud).model.pixels());
    }

    void aRawKittiScanComesBackWithinAMillimetre()
    {
        const Scratch folder;
        const Cloud scan = readCloud(publicFile("clouds/kitti_raw_object_000002.bin"));
        const RangeImage image = project(scan, {.lossless = true});
        image.write(folder / "raw.npy");
        const Cloud back = unproject(folder / "raw.npy");
        QCOMPARE(back.size(), scan.size());
        double sumM = 0;
        for (std::int64_t pixel = 0, next = 0; pixel < image.sensor().pixels(); ++pixel) {
            if (image.index()[pixel] >= 0)
                sumM += glm::distance(toGlm(back.point(next++)), toGlm(scan.point(image.index()[pixel])));
        }
        QVERIFY(sumM / double(scan.size()) < 0.001);
    }

    void presetsFitTheSweepsOfTheirSensors()
    {
        for (const auto& [preset, name] : {std::pair("nuscenes", nuScenes),
                                           {"hdl32e", nuScenes},
                                           {"vlp16", "pcd/nebula_velodyne_vlp16.pcd"},
                                           {"vlp32c", "bin/rellis_vlp32_000104.bin"},
                                           {"os1-64-mulran", "mulran-kaist03/Scans/000004.pcd"},
                                           {"semantickitti", "kitti/odometry_00_000000.bin"}})
            QCOMPARE(
                joined(project(readCloud(publicFile(name)), {.sensor = SensorModel::preset(preset)}).notes()),
                "");
    }

    void theMakersFilesGiveTheirListedBeams()
    {
        using Listed = std::tuple<const char*, int, double, double>;
        for (const auto& [name, beams, topDeg, bottomDeg] :
             {Listed("ouster_os1_32_legacy.json", 32, 20.5477, -21.4764),
              {"ouster_os1_128_nested.json", 128, 21.34, -21.62},
              {"velodyne_64e_s3.yaml", 64, 1.9601, -24.5551},
              {"velodyne_VLS128.yaml", 128, 15, -25},
              {"hesai_PandarQT64.csv", 64, 52.133, -52.121},
              {"hesai_PandarXT32M.csv", 32, 19.407, -20.72}}) {
            const SensorModel model = SensorModel::load(publicFile("formats/calibration") / name);
            QCOMPARE(model.height, beams);
            VERIFY_NEAR(model.beams.front().elevationDeg, topDeg, 1e-4);
            VERIFY_NEAR(model.beams.back().elevationDeg, bottomDeg, 1e-4);
        }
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
        QVERIFY2(score.staticAccuracy() >= 99.9 && score.associatedAccuracy() >= 97, score.text().c_str());
    }
};

const bool publicDataListed = addSuite<PublicDataTest>("public-data", OnBoth | PublicData);

} // namespace rangeloom::test

#include "PublicDataTest.moc"
