// Pose files of every kind, and which of their rows belongs to which scan. Each scan is the one point (1, 0,
// 0), and the answer is where merge() puts it.
#include "io/clouds/CloudFile.h"
#include "tests/support/Fixtures.h"

namespace rangeloom::test {
namespace {

constexpr double epochS = 1'650'000'000;

// Two seconds of TUM poses, moving along x at 10 m/s.
std::string posesAtRate(int hertz)
{
    std::string text;
    for (int i = 0; i <= 2 * hertz; ++i)
        text += fmt::format("{:.6f} {} 0 0 0 0 0 1\n", epochS + double(i) / hertz, 10.0 * i / hertz);
    return text;
}

} // namespace

struct PointDrive {
    Scratch folder;

    PointDrive(const std::vector<std::string>& names, const std::string& poses)
    {
        for (const std::string& name : names)
            folder.writeCloud("scans/" + name + ".pcd", cloudOf({{1, 0, 0}}));
        if (!poses.empty())
            folder.write("poses.txt", poses);
    }

    Sequence open(const ScanOptions& options = {}) const { return openScans(folder.path(), options); }

    PointList merged(const ScanOptions& options = {}, const MergeOptions& how = {}) const
    {
        merge(open(options), folder / "map.ply", how);
        const Table map = readTable(folder / "map.ply");
        PointList points(map.rows);
        for (std::int64_t i = 0; i < map.rows; ++i)
            points[i] = {map.fields[0].at(i), map.fields[1].at(i), map.fields[2].at(i)};
        return points;
    }

    // To the millimetre.
    QList<double> mergedX() const
    {
        QList<double> places;
        for (const glm::dvec3& point : merged())
            places << std::round(1000 * point.x) / 1000;
        return places;
    }
};

class PoseFilesTest : public QObject {
    Q_OBJECT
private slots:
    void everyKindOfRowGivesItsPose_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<double>("x");
        QTest::addColumn<double>("y");
        const auto row = [](const char* text, double x = 6, double y = 6) {
            QTest::newRow(text) << QByteArray(text) << x << y;
        };
        row("index,stamp,x,y,z,qx,qy,qz,qw\n0,12.5,5,6,7,0,0,0,1");
        row("t,vx,vy,vz,x,y,z,qx,qy,qz,qw\n12.5,2,0,0,5,6,7,0,0,0,1");
        row("t,x,y,z,yaw,qx,qy,qz,qw\n12.5,5,6,7,0,0,0,0,1");
        row("id,x,y,z,qw,qx,qy,qz\n0,5,6,7,0.6,0,0,0.8", 4.72, 6.96);
        row("x,y,z,roll_deg,pitch_deg,yaw_deg\n5,6,7,0,0,90", 5, 7);
        row("x,y,z,roll_rad,pitch_rad,yaw_rad\n5,6,7,0,0,1.5707963", 5, 7);
        row("x,y,z,roll,pitch,yaw\n5,6,7,0,0,1.5707963", 5, 7);
        row("X [mm]\tY [mm]\tZ [mm]\tYaw\tPitch\tRoll\r\n5000\t6000\t7000\t90\t0\t0\r\n", 5, 7);
        row(",t,x,y,z,qx,qy,qz,qw\n0,12.5,5,6,7,0,0,0,1");
        row("gps_x,gps_y,gps_z,posX,posY,posZ,rotX,rotY,rotZ,rotW,sigma_x\n1,1,1,5,6,7,0,0,0,1,9");
        row("time,x,y,z,x,y,z,w\n1,5,6,7,0,0,0.8,0.6", 4.72, 6.96);
        row("#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], q_RS_y [], q_RS_z "
            "[], "
            "b_w_RS_S_x [rad s^-1]\n1,5,6,7,0.6,0,0,0.8,3",
            4.72, 6.96);
        row("r11 r12 r13 r21 r22 r23 r31 r32 r33 tx ty tz\n0 -1 0 1 0 0 0 0 1 5 6 7", 5, 7);
        row("0,1,2,3,4,5,6,7,8,9,10,11\n1,0,0,5,0,1,0,6,0,0,1,7");
        row("# x forward, y left, z up\n1 5 6 7 0 0 0 1");
        row("# time x y z quaternion (x y z w)\n1 5 6 7 0 0 0 1");
        row("0 1 0 0 5 0 1 0 6 0 0 1 7");
        row("1650000000123456789,1,0,0,5,0,1,0,6,0,0,1,7");
        row("1,0,0,5,\n0,1,0,6,\n0,0,1,7,\n0,0,0,1,\n");
        row("1,0,0,5,\n0,1,0,6,\n0,0,1,7,\n0,0,0,1650000000.5,\n");
    }

    void everyKindOfRowGivesItsPose()
    {
        QFETCH(QByteArray, text);
        QFETCH(double, x);
        QFETCH(double, y);
        const PointDrive drive({"000000"}, text.toStdString());
        VERIFY_NEAR(glm::distance(drive.merged().at(0), {x, y, 7}), 0, 1e-4);

        // Written again with another pose, the file reads as that pose, and keeps its titles.
        const Pose moved = Pose::fromEuler({1, 2, 3}, {10, -20, 100});
        drive.open().withPoses({moved}).writePoses(drive.folder / "new.txt");
        VERIFY_NEAR(motionBetweenM(drive.open({drive.folder / "new.txt"}).poses()[0], moved), 0, 1e-9);
        if (!std::isdigit(text[0]))
            QVERIFY(contentsOf(drive.folder / "new.txt").starts_with(text.split('\n')[0].toStdString()));
    }

    void whatIsNotUnderstoodIsRefused()
    {
        const auto merged = [](const char* text) { return PointDrive({"0"}, text).merged(); };
        VERIFY_REFUSED(merged("t,x,y,z,qx,qy,qz,k\n1,5,6,7,0,0,0,1"), "not understood: 'k'");
        VERIFY_REFUSED(merged("t,lat,lon,alt,roll,pitch,yaw\n1,48,8,100,0,0,0"), "do not name a position");
        VERIFY_REFUSED(merged("a,b,c,d,e,f,g,h\n1,5,6,7,0,0,0,1"), "do not name a position");
        VERIFY_REFUSED(merged("x,y,z,tx,ty,tz,qx,qy,qz,qw\n1,1,1,5,6,7,0,0,0,1"), "may mean the same");
        VERIFY_REFUSED(merged("# x y z qx qy qz qw\n1 5 6 7 0 0 0 1"), "8 values under 7 titles");
        VERIFY_REFUSED(merged("t;x;y;z;qx;qy;qz;qw\n1,5;5;6;7;0;0;0;1"), "decimal commas");
        VERIFY_REFUSED(merged("child_frame_id,x,y,z,qx,qy,qz,qw\nbase,0,0,0,0,0,0,1\nodom,1,0,0,0,0,0,1"),
                       "rows of one");
        VERIFY_REFUSED(merged("5 6 7 0 0 0 1"), "x y z w or quaternions as w x y z");
    }

    void posesArePairedByTimeWhereverBothHaveTimes()
    {
        QCOMPARE(PointDrive({"1650000000_500000000", "1650000001_500000000"}, posesAtRate(200)).mergedX(),
                 (QList<double>{6, 16}));
        for (const char* times : {"1650000000.5\n1650000001.5\n", "t_sec\r\n1650000000.5\r\n\r\n1650000001.5",
                                  "1650000000500000000\n1650000001500000000\n",
                                  "2022-04-15 05:20:00.5\n2022-04-15T07:20:01.5+02:00\n",
                                  "scan,time\n2,1650000001.5\n1,1650000000.5\n"}) {
            const PointDrive drive({"000001", "000002"}, posesAtRate(200));
            drive.folder.write("times.txt", times);
            QCOMPARE(drive.mergedX(), (QList<double>{6, 16}));
        }
        const PointDrive asMany({"0", "1"}, "1650000000 0 0 0 0 0 0 1\n1650000000.4 4 0 0 0 0 0 1\n");
        asMany.folder.write("times.txt", "1650000000.1\n1650000000.3\n");
        QCOMPARE(asMany.mergedX(), (QList<double>{2, 4}));
        VERIFY_NEAR(asMany.open().trajectory().at(epochS + 0.2).value().position.x, 2, 1e-4);
        QVERIFY(!asMany.open().trajectory().at(epochS + 0.5));

        QCOMPARE(PointDrive({"1650000000.25"}, "sec,nsec,x,y,z,qx,qy,qz,qw\n1650000000,0,0,0,0,0,0,0,"
                                               "1\n1650000000,500000000,4,0,0,0,0,0,1\n")
                     .mergedX(),
                 QList<double>{3});
    }

    void rostopicIsPairedByItsStamps()
    {
        std::string text =
            "%time,field.header.seq,field.header.stamp,field.header.frame_id,field.child_frame_id";
        for (const char* part :
             {"pose.pose.position.x", "pose.pose.position.y", "pose.pose.position.z",
              "pose.pose.orientation.x", "pose.pose.orientation.y", "pose.pose.orientation.z",
              "pose.pose.orientation.w", "pose.covariance0", "twist.twist.linear.x"})
            text += fmt::format(",field.{}", part);
        for (int i = 0; i < 5; ++i)
            text += fmt::format(
                "\n1650000000{0}80000000,7{0},1650000000{0}00000000,map,,{0},0,0,0,0,0,1,0,10", i);
        QCOMPARE(PointDrive({"1650000000.2"}, text).mergedX(), QList<double>{3});
    }

    void aHeadersStampWinsOverTheRecordersTime()
    {
        for (const char* titles : {"__time,/odom/header/stamp", "%time,field.transforms0.header.stamp"}) {
            const std::string rows = "9.0,1650000000.0,0,0,0,0,0,0,1\n9.4,1650000000.4,4,0,0,0,0,0,1\n";
            QCOMPARE(
                PointDrive({"1650000000.2"}, std::string(titles) + ",x,y,z,qx,qy,qz,qw\n" + rows).mergedX(),
                QList<double>{3});
        }
    }

    void slowPosesServeOnlyScansNearThem()
    {
        QCOMPARE(PointDrive({"1650000000.04", "1650000000.5"}, posesAtRate(1)).mergedX(), QList<double>{1.4});
        VERIFY_REFUSED(PointDrive({"1650000000.4", "1650000001.4", "1650000002.4"}, posesAtRate(1)).merged(),
                       "too far apart");
    }

    void aPairingThatIsAGuessIsRefused()
    {
        VERIFY_REFUSED(PointDrive({"000000", "000001"}, posesAtRate(200)).merged(), "put a times.txt");
        VERIFY_REFUSED(PointDrive({"000000", "000001"}, posesAtRate(20)).merged(), "nor confirm");
        QCOMPARE(PointDrive({"000000", "000003"}, posesAtRate(10)).mergedX(), (QList<double>{1, 4}));
    }

    void aColumnOfCountsDoesNotHideTheRate()
    {
        std::string text = "index,stamp,x,y,z,qx,qy,qz,qw\n";
        for (const int row : {0, 1, 2, 4, 5})
            text += fmt::format("{},{:.3f},{},0,0,0,0,0,1\n", row, epochS + row / 200.0, row / 20.0);
        VERIFY_REFUSED(PointDrive({"0", "1"}, text).merged(), "200 Hz");
    }

    void keyframeNumbersAreNotTakenForMilliseconds()
    {
        const PointDrive drive({"0", "5", "10"}, "0 0 0 0 0 0 0 1\n10 4 0 0 0 0 0 1\n");
        drive.folder.write("times.txt", "0\n0.5\n1\n");
        QCOMPARE(drive.mergedX(), (QList<double>{1, 5}));
    }

    void nanosecondsInNamesNeedNotBePadded()
    {
        QCOMPARE(PointDrive({"1650000000_500000000", "1650000001_500000"}, posesAtRate(200)).mergedX(),
                 (QList<double>{6, 11.005}));
    }

    void posesBetweenTheScansMoveWithThem()
    {
        const PointDrive drive({"1650000000.5025", "1650000001.5025"}, posesAtRate(100));
        std::vector<Pose> poses = drive.open().poses();
        poses[1].position.y = 1;
        drive.open().withPoses(poses).writePoses(drive.folder / "new.txt");
        const Sequence again = drive.open({drive.folder / "new.txt"});
        VERIFY_NEAR(motionBetweenM(again.poses().at(1), poses[1]), 0, 1e-4);
        QCOMPARE(again.trajectory().poses().size(), 201U + 2);
        VERIFY_NEAR(again.trajectory().at(epochS + 1.0025).value().position.y, 0.5, 1e-4);
    }

    void scansWithNoPoseAreNamedAndLeftOut()
    {
        for (const char* text : {"index,x,y,z,qx,qy,qz,qw\n0,0,0,0,0,0,0,1\n2,5,0,0,0,0,0,1\n",
                                 "0 1 0 0 0 0 1 0 0 0 0 1 0\n2 1 0 0 5 0 1 0 0 0 0 1 0\n"}) {
            const PointDrive keyframes({"0", "1", "2"}, text);
            QCOMPARE(keyframes.mergedX(), (QList<double>{1, 6}));
            QCOMPARE(keyframes.open().leftOut(), std::vector<std::string>{"1"});
        }
        const PointDrive late({"1649999999.9", "1650000000.0", "1650000000.1"}, posesAtRate(10));
        QCOMPARE(late.mergedX(), (QList<double>{1, 2}));
        QVERIFY(late.open().notes().at(1).ends_with("no pose: 1649999999.9"));
    }

    // As its save_poses_kitti_format and save_poses_tum_format write them, which count the scans for their
    // times.
    void kissIcpsResultsAreRead()
    {
        const PointDrive drive({"000000", "000001"}, "");
        drive.folder.write("times.txt", "0.000000e+00\n1.041284e-01\n");
        std::string rows;
        for (const double x : {0.0, 1.25})
            rows += fmt::format("{0:.18e} {1:.18e} {1:.18e} {2:.18e} {1:.18e} {0:.18e} {1:.18e} {1:.18e} "
                                "{1:.18e} {1:.18e} {0:.18e} {1:.18e}\n",
                                1.0, 0.0, x);
        for (const Path& file :
             {drive.folder.write("results/latest/scans_poses_kitti.txt", rows),
              drive.folder.write("results/latest/scans_poses_tum.txt",
                                 "0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 1.0000\n"
                                 "1.0000 1.2500 0.0000 0.0000 0.0000 0.0000 0.0000 1.0000\n")})
            QCOMPARE(drive.merged({file}), (PointList{{1, 0, 0}, {2.25, 0, 0}}));
    }

    void kittisRawDataHasItsPosesInOxts()
    {
        const Scratch day;
        for (const int i : {0, 1}) { // facing north, and then 0.0001 degrees further north
            day.writeCloud(fmt::format("drive/velodyne_points/data/{:010}.pcd", i), cloudOf({{1, 0, 0}}));
            day.write(fmt::format("drive/oxts/data/{:010}.txt", i),
                      fmt::format("{} 8.4 {} 0 0 1.5707963268 0 0 4 11\n", 49 + 1e-4 * i, 112 + i));
        }
        day.write("drive/oxts/timestamps.txt",
                  "2011-09-26 13:02:25.964389445\n2011-09-26 13:02:26.064389445\n");
        day.write("drive/velodyne_points/timestamps.txt",
                  "2011-09-26 13:02:25.964389445\n2011-09-26 13:02:26.064389445\n");
        VERIFY_REFUSED(mergedCloud(openScans(day / "drive")), "calib_imu_to_velo.txt");
        day.write("calib_imu_to_velo.txt",
                  "calib_time: 25-May-2012 16:47:16\nR: 1 0 0 0 1 0 0 0 1\nT: -0.8 0.3 -0.8\n");
        const Cloud map = mergedCloud(openScans(day / "drive"));
        VERIFY_NEAR(glm::distance(toGlm(map.point(0)), {0.3, 1.8, 0.8}), 0, 1e-4);
        VERIFY_NEAR(glm::distance(toGlm(map.point(1)), {0.3, 1.8 + 11.13196, 1.8}), 0, 1e-3);
    }

    void lioSamsKeyframesAreReadAndWritten()
    {
        const PointDrive drive({"1650000000.0", "1650000000.1", "1650000000.2"}, "");
        const std::vector<float> zeros{0, 0};
        drive.folder.writeCloud("scans/transformations.pcd",
                                cloudOf({{0, 0, 1}, {5, 6, 7}},
                                        {fieldOf<float>("intensity", {0, 1}), fieldOf("roll", zeros),
                                         fieldOf("pitch", zeros), fieldOf<float>("yaw", {0, float(pi / 2)}),
                                         fieldOf<double>("time", {epochS, epochS + 0.2})}));
        drive.folder.writeCloud("scans/GlobalMap.pcd", cloudOf({{9, 9, 9}}));
        QCOMPARE(drive.open().leftOut(), std::vector<std::string>{"1650000000.1"});
        VERIFY_NEAR(glm::distance(drive.merged().at(1), {5, 7, 7}), 0, 1e-4);
        const std::vector moved{Pose(), Pose::fromEuler({1, 2, 3}, {4, 5, 6})};
        for (const char* name : {"new.pcd", "new.txt"}) {
            const Scratch out;
            drive.open().withPoses(moved).writePoses(out / name);
            VERIFY_NEAR(motionBetweenM(drive.open({out / name}).poses().at(1), moved[1]), 0, 1e-5);
        }
    }

    void theExtrinsicPlacesTheLidarOnTheBody()
    {
        const PointDrive drive({"0"}, "x,y,z,roll_deg,pitch_deg,yaw_deg\n5,6,7,0,0,90");
        const ScanOptions options{.extrinsic = Pose::fromEuler({2, 0, 1}, {0, 0, 90})};
        VERIFY_NEAR(glm::distance(drive.merged(options).at(0), {4, 8, 8}), 0, 1e-5);
        drive.open(options).writePoses(drive.folder / "same.txt");
        VERIFY_NEAR(
            motionBetweenM(drive.open({drive.folder / "same.txt"}).poses()[0], drive.open().poses()[0]), 0,
            1e-9);
        VERIFY_REFUSED(drive.open().writePoses(drive.folder / "poses.txt"), "input");
    }

    void notesAreNotTakenForPoses()
    {
        const PointDrive drive({"0", "1"}, "");
        drive.folder.write("datum.txt", "WGS 84, zone 32\n");
        QVERIFY(drive.open().poses().empty());
        drive.folder.write("alidarPose.csv", posesAtRate(10));
        QCOMPARE(drive.mergedX(), (QList<double>{1, 2}));
    }

    void farCoordinatesKeepTheirMillimetres()
    {
        const glm::dvec3 far(612345.67, 4123456.37, 55);
        const PointDrive drive({}, "1 0 0 0 0 1 0 0 0 0 1 0\n");
        drive.folder.writeCloud("scans/0.pcd", cloudOf({far}));
        VERIFY_NEAR(glm::distance(drive.merged({}, {.voxelM = 0.05}).at(0), far), 0, 1e-4);
        drive.folder.write(
            "scans/0.pcd",
            "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS 1\nDATA ascii\n612345.67 4123456.37 55\n");
        VERIFY_NEAR(glm::distance(drive.merged().at(0), far), 0, 1e-4);
        QVERIFY(
            joined(merge(drive.open(), drive.folder / "map.pcd").notes).find("origin 612300,4123500,100") !=
            std::string::npos);
        VERIFY_NEAR(
            glm::distance(drive.merged({}, {.origin = {612000, 4123000, 0}}).at(0), {345.67, 456.37, 55}), 0,
            1e-4);
        QVERIFY(readTable(drive.folder / "map.ply").fields[0].type == Scalar::of<float>());

        const PointDrive long40km({"0", "1"},
                                  "0 500000.123 4000000.456 9 0 0 0 1\n1 540000.789 4000000.012 9 0 0 0 1\n");
        VERIFY_NEAR(glm::distance(long40km.merged().at(1), {540001.789, 4000000.012, 9}), 0, 1e-4);
    }
};

const bool poseFilesListed = addSuite<PoseFilesTest>("pose-files");

} // namespace rangeloom::test

#include "PoseFilesTest.moc"
