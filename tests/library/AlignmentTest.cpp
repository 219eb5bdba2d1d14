// Scoring poses, refining them, and correcting sweeps for motion.
#include "core/Parallel.h"
#include "io/images/Npy.h"
#include "pipeline/scans/SimulatedDrive.h"
#include "tests/support/BoxWorld.h"

namespace rangeloom::test {

class AlignmentTest : public QObject {
    Q_OBJECT

    const AlignOptions m_options{backendUnderTest()};
    const std::vector<Pose> m_path = weavingPath(12, 2);
    const std::vector<PointCloud> m_scans = BoxWorld::street().sweeps(m_path);

private slots:
    void aBadPoseIsNamedWithItsError()
    {
        std::vector<Pose> poses = m_path;
        poses[1].position.x += 0.3;
        poses[7].position.z += 0.1;
        const Sequence scans = inMemory(m_scans, poses);
        const PoseScores scores = checkPoses(scans, m_options).scores;
        QCOMPARE(scores.worst(2), (std::vector<std::int64_t>{1, 7}));
        VERIFY_NEAR(scores.scans[1].errorM().value(), 0.3, 0.02);
        VERIFY_NEAR(scores.scans[7].errorM().value(), 0.1, 0.02);
        QVERIFY(scores.scans[scores.worst(3)[2]].errorM() < 0.02);

        const Scratch folder;
        writeScores(scans, scores, folder / "scores.csv");
        QVERIFY(contentsOf(folder / "scores.csv").find("\n7,\"000007\",0.") != std::string::npos);

        // It is put right, and does not drag the others along.
        const AlignedSequence aligned = align(scans, m_options);
        for (size_t i = 0; i < poses.size(); ++i) {
            VERIFY_NEAR(distanceBetween(aligned.scans.poses()[i], m_path[i]), 0, 0.015);
            QVERIFY(aligned.after.scans[i].errorM() <= aligned.before.scans[i].errorM());
        }
    }

    void noisyPosesOfTheSimulatedDriveComeBackToItsPath()
    {
        const Sequence exact(simulateDrive({.scans = 6, .positionNoiseM = 0, .angleNoiseDeg = 0}));
        const AlignedSequence aligned = align(exact.withPoses(withNoise(exact.poses(), 0.2, 1)), m_options);
        const PathError error = neighbourError(exact.poses(), aligned.scans.poses());
        VERIFY_NEAR(error.metres, 0, 0.005);
        VERIFY_NEAR(error.degrees, 0, 0.01);
    }

    void aSecondPassIsFoundAndJoinedToTheFirst()
    {
        std::vector<Pose> truth = m_path, given = m_path;
        for (const Pose& pose : m_path) {
            truth.push_back(Pose{.position = {0.7, -1, 0}} * pose);
            given.push_back(Pose{.position = {0.7, 0.5, 0}} * pose);
        }
        const AlignedSequence aligned = align(inMemory(BoxWorld::street().sweeps(truth), given), m_options);
        VERIFY_NEAR(aligned.before.scans[18].revisitM.value(), 1.5, 0.15);
        QVERIFY(aligned.before.scans[18].neighboursM < 0.02);
        VERIFY_NEAR(
            neighbourError({truth[5], truth[18]}, {aligned.scans.poses()[5], aligned.scans.poses()[18]})
                .metres,
            0, 0.01);
        const PoseScores again = checkPoses(aligned.scans, m_options).scores;
        for (size_t i = 0; i < truth.size(); ++i)
            QVERIFY(again.scans[i].errorM() == aligned.after.scans[i].errorM());
    }

    void directionsThatTheSceneDoesNotFixStayAsGiven()
    {
        const std::vector<Pose> truth = weavingPath(6, 0.7), given = withNoise(truth, 0.1, 0.5);
        const auto alignedIn = [&](const BoxWorld& world) {
            return align(inMemory(world.sweeps(truth), given), m_options).scans.poses();
        };
        const std::vector<Pose> corridor = alignedIn(BoxWorld::corridor()),
                                field = alignedIn(BoxWorld::field());
        for (size_t i = 0; i < truth.size(); ++i) {
            VERIFY_NEAR(corridor[i].position.x, given[i].position.x, 0.01);
            VERIFY_NEAR(corridor[i].position.y - corridor[0].position.y, truth[i].position.y, 0.02);
            VERIFY_NEAR(field[i].position.x, given[i].position.x, 0.01);
            VERIFY_NEAR(field[i].position.y, given[i].position.y, 0.01);
            VERIFY_NEAR(field[i].rollPitchYawDeg().z, given[i].rollPitchYawDeg().z, 0.05);
        }
    }

    void trafficThatKeepsPaceIsNotTakenForTheScene()
    {
        std::vector<PointCloud> scans;
        const std::vector<Pose> path = weavingPath(6);
        for (const Pose& pose : path) {
            BoxWorld road = BoxWorld::field();
            for (const glm::dvec3& at :
                 PointList{{6, -1.2, 0.3}, {-18, -1.2, 0.3}, {-5, 2.5, 0.3}, {2, -5, 0.3}})
                road.boxes.push_back({at + glm::dvec3(pose.position.x, 0, 0),
                                      at + glm::dvec3(pose.position.x + 12, 2.5, 3.2)});
            scans.push_back(road.sweeps({pose})[0]);
        }
        const AlignedSequence aligned = align(inMemory(scans, path), m_options);
        QVERIFY(aligned.before.medianM() < 0.05);
        VERIFY_NEAR(neighbourError(path, aligned.scans.poses()).metres, 0, 0.02);
    }

    void goodPosesGetNoWorse()
    {
        const AlignedSequence aligned = align(inMemory(m_scans, withNoise(m_path, 0.001, 0.003)), m_options);
        for (size_t i = 0; i < m_path.size(); ++i)
            QVERIFY(aligned.after.scans[i].errorM() <= aligned.before.scans[i].errorM());
    }

    void bothBackendsGiveTheSameBits()
    {
        const Sequence scans = inMemory(m_scans, withNoise(m_path, 0.2, 1));
        std::optional<AlignedSequence> onOneCore;
        singleThreaded([&] { onOneCore = align(scans, {BackendChoice::Cpu}); });
        QVERIFY(align(scans, m_options).scans.poses() == onOneCore.value().scans.poses());
    }

    void sweepsAreCorrectedByTheirPointsTimes_data()
    {
        QTest::addColumn<QString>("field");
        QTest::addColumn<double>("unitS");
        QTest::addColumn<bool>("isAbsolute");
        QTest::addColumn<double>("startS"); // of the sweep, from the scan's own time
        QTest::newRow("Velodyne") << "time" << 1.0 << false << -0.1;
        QTest::newRow("Ouster") << "t" << 1e-9 << false << 0.0;
        QTest::newRow("Hesai") << "timestamp" << 1.0 << true << 0.0;
        QTest::newRow("Livox") << "timestamp" << 1e-9 << true << -0.05;
    }

    void sweepsAreCorrectedByTheirPointsTimes()
    {
        QFETCH(QString, field);
        QFETCH(double, unitS);
        QFETCH(bool, isAbsolute);
        QFETCH(double, startS);
        constexpr double epochS = 1'700'000'000;
        const auto poseAt = [](double timeS) {
            return Pose::fromEuler({15 * timeS, 0, 1.7}, {0, 0, 30 * timeS});
        };
        const Scratch folder;
        std::vector<Pose> poses;
        PointList truth;
        for (const double timeS : {0.0, 0.1, 0.2}) {
            PointCloud scan =
                BoxWorld::street().sweep([&](double share) { return poseAt(timeS + startS + 0.1 * share); });
            std::vector<double> times = scan.fields[0].values<double>();
            for (std::int64_t i = 0; i < scan.size; ++i) {
                truth.push_back(poseAt(timeS + startS + 0.1 * times[i]) * scan.point(i));
                times[i] = ((isAbsolute ? epochS + timeS : 0) + startS + 0.1 * times[i]) / unitS;
            }
            scan.fields = {fieldOf(field.toStdString(), times)};
            folder.writeCloud(fmt::format("scans/{:.1f}.pcd", epochS + timeS), scan);
            poses.push_back(poseAt(timeS));
        }
        folder.write("poses.txt", kittiRows(poses));
        const Cloud map = mergedCloud(openScans(folder.path(), {.deskew = true}));
        double worstM = 0;
        for (std::int64_t i = 0; i < map.size(); ++i)
            worstM = std::max(worstM, glm::distance(toGlm(map.point(i)), truth[i]));
        VERIFY_NEAR(worstM, 0, 1e-3);

        // Noisy poses bend the sweeps that they correct, and are mended all the same.
        const Sequence noisy =
            openScans(folder.path(), {.deskew = true}).withPoses(withNoise(poses, 0.1, 0.5));
        VERIFY_NEAR(neighbourError(poses, align(noisy, m_options).scans.poses()).metres, 0, 0.02);
    }

    void sweepsWithNoTimesCannotBeCorrected()
    {
        const Scratch folder;
        writeNumbered(folder, {m_scans[0], m_scans[1]});
        folder.write("poses.txt", kittiRows({m_path[0], m_path[1]}));
        VERIFY_REFUSED(openScans(folder.path(), {.deskew = true}), "needs the time of each point");
    }

    void theDifferenceImageShowsAWrongPoseAndNotAGrazingRoad()
    {
        // The share of a scan's pixels that are more than 0.1 m from the map.
        const auto shareOff = [&](const std::vector<Pose>& poses) {
            const Scratch out;
            exportDataset(inMemory(m_scans, poses), out.path(),
                          {.view = SequenceView::Difference, .backend = backendUnderTest()});
            std::vector<float> values = readNpy(InputFile(out / "000005.npy")).values.values<float>();
            std::erase_if(values, [](float value) { return std::isnan(value); });
            return double(std::ranges::count_if(values, [](float value) { return std::abs(value) > 0.1; })) /
                   double(values.size());
        };
        VERIFY_NEAR(shareOff(m_path), 0, 0.05);
        std::vector<Pose> poses = m_path;
        poses[5].position.y += 0.3; // one wall is then behind the scan's own, which would hide it
        QVERIFY(shareOff(poses) > 0.5);
    }
};

const bool alignmentListed = addSuite<AlignmentTest>("alignment", OnBoth);

} // namespace rangeloom::test

#include "AlignmentTest.moc"
