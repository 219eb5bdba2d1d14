// project MAP --poses FILE, as a user runs it.
#include "pipeline/scans/ScanSource.h"
#include "tests/support/Program.h"
#include "tests/support/SeededViews.h"

namespace rangeloom::test {

class MapViewsTest : public QObject {
    Q_OBJECT

    Scratch m_files;
    Path m_map = m_files.writeCloud("map.pcd", SeededViews(1).cloud(50'000));

    Outcome project(const Path& output, std::vector<std::string> more) const
    {
        more.insert(more.begin(),
                    {"project", m_map, "-o", output, "--json", "--backend", testBackend().name()});
        return runProgram(more);
    }

private slots:
    void eachRowOfTheFileGivesTheImageOfThatPose()
    {
        const Scratch out;
        // The second row is the earlier, and is turned by half a turn.
        const Path poses =
            m_files.write("tum.txt", "1700000002.5 1 0.5 0.25 0 0 0 1\n1700000001.5 -2 0 0 0 0 1 0\n");
        const Outcome many =
            project(out / "views", {"--poses", poses, "--sensor", "vlp16", "--channel", "intensity"});
        VERIFY_ENDS(many, 0, "");
        QCOMPARE(namesIn(out / "views"), "000000.json 000000.npy 000001.json 000001.npy sensor.json");
        QVERIFY(many.json()["timings_ms"].toObject()["project"].toDouble() > 0);
        VERIFY_ENDS(project(out / "one.npy",
                            {"--pose", "1,0.5,0.25,0,0,0", "--sensor", "vlp16", "--channel", "intensity"}),
                    0, "");
        QVERIFY(contentsOf(out / "one.npy") == contentsOf(out / "views/000000.npy"));

        const Outcome again = project(out / "views", {"--poses", poses, "--sensor", "vlp16", "--channel",
                                                      "intensity", "--skip-existing"});
        QCOMPARE(again.json()["skipped"].toInt(), 2);
    }

    void aDenseMapIsIndexed()
    {
        const Scratch out;
        const Path poses = m_files.write("two.txt", "1 0 0 1 0 1 0 2 0 0 1 0.5\n1 0 0 0 0 1 0 0 0 0 1 0\n");
        const Outcome many = project(
            out / "views", {"--poses", poses, "--width", "32", "--height", "16", "--channel", "index"});
        QVERIFY(many.json()["timings_ms"].toObject()["index"].toDouble() > 0);
        VERIFY_ENDS(project(out / "one.npy", {"--pose", "1,2,0.5,0,0,0", "--sensor",
                                              out / "views/sensor.json", "--channel", "index"}),
                    0, "");
        QVERIFY(contentsOf(out / "one.npy") == contentsOf(out / "views/000000.npy"));
    }

    void posesThatOnlyScansCouldSettleAreRefused()
    {
        const Scratch folder;
        const auto posesOf = [&](const char* text, const ScanOptions& options = {}) {
            const Sequence poses = openPoses(folder.write("poses.txt", text), options);
            poses.source().requireSettledPoses();
            return poses.poses();
        };
        VERIFY_REFUSED(posesOf("x,y,z,roll,pitch,yaw\n0,0,0,0,0,5\n"), "yaw_deg");
        QCOMPARE(posesOf("x,y,z,roll,pitch,yaw\n0,0,0,0,0,0\n0,0,9,0,0,0\n")[1].position.z, 9);
        VERIFY_NEAR(posesOf("x,y,z,roll,pitch,yaw\n0,0,0,0,0,50\n")[0].rollPitchYawDeg().z, 50, 1e-9);
        folder.write("calib.txt", "Tr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n");
        QCOMPARE(posesOf("x,y,z,roll_deg,pitch_deg,yaw_deg\n1,2,3,0,0,50\n")[0].position.x, 1);
        QCOMPARE(posesOf("1 0 0 0 0 1 0 0 0 0 1 7\n")[0].position.x, 7); // KITTI's camera looks along z
        const char* tum = "1 1 0 0 0 0 0 1\n2 2 0 0 0 0 0 1\n";
        VERIFY_REFUSED(posesOf(tum), "PoseFrame::Lidar");
        QCOMPARE(posesOf(tum, {.poseFrame = PoseFrame::Lidar})[1].position.x, 2);
    }

    void oneViewWaitsForNoIndexAndIsFittedAsWithPose()
    {
        const Scratch out;
        const Path poses = m_files.write("one.txt", "1 0 0 1 0 1 0 2 0 0 1 0.5\n");
        const Outcome listed = project(out / "views", {"--poses", poses});
        VERIFY_ENDS(listed, 0, "");
        QCOMPARE(listed.json()["timings_ms"].toObject()["index"].toDouble(-1), 0);
        const Outcome single = project(out / "one.npy", {"--pose", "1,2,0.5,0,0,0"});
        QVERIFY(!single.json()["timings_ms"].toObject().contains("index"));
        QVERIFY(contentsOf(out / "one.npy") == contentsOf(out / "views/000000.npy"));
    }

    void whatIsUnclearIsRefusedAndWritesNothing()
    {
        const Scratch out;
        const Path poses = m_files.write("poses.txt", streetPoses(3));
        VERIFY_ENDS(project(out / "a.npy", {"--poses", poses}), 2, "an image for each pose");
        VERIFY_ENDS(project(out / "views", {"--poses", poses, "--pose", "0,0,0,0,0,0"}), 2, "give one");
        VERIFY_ENDS(
            project(out / "views", {"--poses", m_files.write("six.txt", "0 0 0 0 0 1\n1 0 0 0 0 2\n")}), 1,
            "row of titles");
        VERIFY_ENDS(project(out / "views", {"--poses", poses, "--gpu-memory", "4 gigs"}), 2,
                    "a size such as 4G");
        VERIFY_ENDS(project(out / "views", {"--poses", poses, "--gpu-memory", "4"}), 2, "at least 16.0 MiB");
        VERIFY_ENDS(project(out / "views", {"--poses", poses, "--view", "map"}), 1, "leave out --view");
        VERIFY_REFUSED(merge(openPoses(poses), out / "map.pcd"), "gives no scans");
        QCOMPARE(namesIn(out.path()), "");
    }
};

const bool mapViewsListed = addSuite<MapViewsTest>("map-views", OnBoth);

} // namespace rangeloom::test

#include "MapViewsTest.moc"
