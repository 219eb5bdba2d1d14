// The check at opening: the scans choose how their poses are read, and poses that do not fit them are
// refused.
#include "tests/support/BoxWorld.h"

namespace rangeloom::test {
namespace {

std::vector<Pose> eachChanged(std::vector<Pose> poses, const std::function<Pose(const Pose&)>& change)
{
    std::ranges::transform(poses, poses.begin(), change);
    return poses;
}

// `format` has x, y and z; the quaternion's w, x, y and z; and roll, pitch and yaw in degrees.
std::string rowsAs(const std::vector<Pose>& poses, const std::string& format)
{
    std::string text;
    for (const Pose& pose : poses) {
        const auto [w, x, y, z] = pose.quaternionWxyz();
        const Vector3 at = pose.position, turn = pose.rollPitchYawDeg();
        text += fmt::format(fmt::runtime(format + "\n"), at.x, at.y, at.z, w, x, y, z, turn.x, turn.y, turn.z,
                            &pose - poses.data());
    }
    return text;
}

} // namespace

class AgreementTest : public QObject {
    Q_OBJECT

    // Two passes along a still street.
    Scratch m_folder;
    std::vector<Pose> m_poses = weavingPath(12, 2);
    std::vector<PointCloud> m_scans;

    Sequence open(const std::string& poses, ScanOptions options = {}) const
    {
        options.poses = m_folder.write("run.txt", poses);
        return openScans(m_folder.path(), options);
    }

    double worstErrorM(const Sequence& scans) const
    {
        double worst = 0;
        for (size_t i = 0; i < m_poses.size(); ++i)
            worst = std::max(worst, motionBetweenM(scans.poses().at(i), m_poses[i]));
        return worst;
    }

private slots:
    void initTestCase()
    {
        for (const Pose& pose : weavingPath(12, 2))
            m_poses.push_back(Pose{.position = {0.5, -1, 0}} * pose);
        m_scans = BoxWorld::street().sweeps(m_poses);
        writeNumbered(m_folder, m_scans);
    }

    void theReadingUnderWhichTheScansAgreeIsTaken()
    {
        const Pose tr = Pose::fromRows({0, -1, 0, 0, 0, 0, -1, -0.1, 1, 0, 0, -0.3});
        const Path calibration = m_folder.write("calib.txt", "Tr: " + kittiRows({tr}));
        for (const auto& [text, note] : std::vector<std::pair<std::string, std::string>>{
                 {kittiRows(m_poses), "the LiDAR's own"},
                 {kittiRows(
                      eachChanged(m_poses, [&](const Pose& p) { return tr * p.inverse() * tr.inverse(); })),
                  "inverted"},
                 {kittiRows(eachChanged(m_poses,
                                        [&](const Pose& p) {
                                            Pose ofCamera = tr * p * tr.inverse();
                                            ofCamera.position = 100.0 * positionOf(ofCamera);
                                            return ofCamera;
                                        })),
                  "centimetres"},
                 {rowsAs(m_poses, "{0} {1} {2} {4} {5} {6} {3}"), "x y z w"},
                 {rowsAs(m_poses, "{0} {1} {2} {3} {4} {5} {6}"), "w x y z"},
                 {rowsAs(m_poses, "1{10:02}.5 {0} {1} {2} {3} {4} {5} {6}"), "w x y z"},
                 {"x y z roll pitch yaw\n" + rowsAs(m_poses, "{0} {1} {2} {7} {8} {9}"), "degrees"}}) {
            const Sequence scans = open(text);
            QVERIFY2(scans.notes().at(0).find(note) != std::string::npos, scans.notes().at(0).c_str());
            VERIFY_NEAR(worstErrorM(scans), 0, 1e-6);
            QVERIFY(mergedCloud(scans).size() > 0);
        }
        std::filesystem::remove(calibration);
    }

    void anOptionOrATitleIsNeverOverridden()
    {
        VERIFY_REFUSED(
            mergedCloud(open("x y z qx qy qz qw\n" + rowsAs(m_poses, "{0} {1} {2} {3} {4} {5} {6}"))),
            "do not fit");
        VERIFY_REFUSED(mergedCloud(open("x y z roll_rad pitch_rad yaw_rad\n" +
                                        rowsAs(m_poses, "{0} {1} {2} {7} {8} {9}"))),
                       "do not fit");
        const std::vector<Pose> inverted = eachChanged(m_poses, &Pose::inverse);
        VERIFY_NEAR(motionBetweenM(open(kittiRows(inverted), {.trustPoses = true}).poses()[5], inverted[5]),
                    0, 1e-6);
    }

    void scansInTheWorldsFrameAreMovedOnce()
    {
        const Scratch folder;
        std::vector<PointCloud> inWorld(m_scans.size());
        for (size_t i = 0; i < inWorld.size(); ++i)
            inWorld[i] = m_scans[i].transformed(m_poses[i], {});
        writeNumbered(folder, inWorld);
        folder.write("poses.txt", kittiRows(m_poses));
        const Sequence scans = openScans(folder.path());
        const Cloud map = mergedCloud(scans);
        VERIFY_NEAR(
            glm::distance(toGlm(map.point(map.size() - 1)), inWorld.back().point(inWorld.back().size - 1)), 0,
            1e-4);
        const CleanSummary cleaned = clean(scans.frames(0, 8)).summary();
        QVERIFY(cleaned.movingPoints < cleaned.staticPoints / 50);
    }

    void posesThatFitUnderNoReadingAreRefused()
    {
        const Pose halfTurn = Pose::fromEuler({}, {0, 0, 180});
        const std::string yawed =
            kittiRows(eachChanged(m_poses, [&](const Pose& pose) { return pose * halfTurn; }));
        VERIFY_REFUSED(clean(open(yawed)), "faces backwards");
        VERIFY_NEAR(worstErrorM(open(yawed, {.extrinsic = halfTurn})), 0, 1e-6);

        std::vector<Pose> aside = m_poses;
        for (size_t i = 12; i < aside.size(); ++i)
            aside[i].position.y += 1.5;
        const Sequence drifted = open(kittiRows(aside));
        VERIFY_REFUSED(clean(drifted), "two passes by one place disagree by 1.");
        VERIFY_REFUSED(merge(drifted, m_folder / "map.ply"), "ScanOptions::trustPoses");
        QVERIFY(merge(drifted, m_folder / "map.ply", {.marginM = 2}).written > 0);
        QVERIFY(mergedCloud(drifted.trusted()).size() > 0);
        QVERIFY(mergedCloud(drifted.frames(0, 12)).size() > 0);

        VERIFY_REFUSED(clean(inMemory(m_scans, withNoise(m_poses, 0.2, 1))), "neighbouring scans disagree");
        QVERIFY(mergedCloud(inMemory(m_scans, withNoise(m_poses, 0.03, 0.1))).size() > 0);
    }

    void aJumpInThePathIsRefusedButOneBadPoseIsNot()
    {
        const std::vector scans(m_scans.begin(), m_scans.begin() + 12);
        std::vector poses(m_poses.begin(), m_poses.begin() + 12);
        poses[8].position.y += 1;
        QVERIFY(mergedCloud(inMemory(scans, poses)).size() > 0);
        for (size_t i = 9; i < poses.size(); ++i)
            poses[i].position.y += 1;
        VERIFY_REFUSED(mergedCloud(inMemory(scans, poses)), "They jump there");
    }

    void wantOfEvidenceRefusesNothing()
    {
        std::vector<PointCloud> thinned, withLorry;
        const std::vector<Pose> path = weavingPath(8);
        for (size_t i = 0; i < path.size(); ++i) {
            thinned.push_back(m_scans[i].gathered(
                indicesWhere(m_scans[i].size, [](std::int64_t k) { return hashBits(k) % 9 == 0; })));
            BoxWorld field = BoxWorld::field();
            field.boxes.push_back({{path[i].position.x + 6, -1, 0}, {path[i].position.x + 16, 1.5, 3.4}});
            withLorry.push_back(field.sweeps({path[i]})[0]);
        }
        const std::vector<Pose> standing = withNoise(weavingPath(5, 0), 0.02, 0.08),
                                sparse = weavingPath(4, 14);
        for (const auto& [scans, poses] :
             {std::pair(thinned, std::vector(m_poses.begin(), m_poses.begin() + 8)),
              std::pair(withLorry, path), std::pair(BoxWorld::street().sweeps(weavingPath(5, 0)), standing),
              std::pair(BoxWorld::street().sweeps(sparse), sparse)}) {
            const Scratch folder;
            writeNumbered(folder, scans);
            folder.write("poses.txt", kittiRows(poses));
            const Sequence opened = openScans(folder.path());
            QCOMPARE(opened.notes(), std::vector<std::string>{"poses from poses.txt, paired in order"});
            QVERIFY(mergedCloud(opened).size() > 0);
        }
    }
};

const bool agreementListed = addSuite<AgreementTest>("agreement");

} // namespace rangeloom::test

#include "AgreementTest.moc"
