// Cleaning keeps what is thin, flat or overhead, on any mounting and at any scale, while traffic goes.
#include "pipeline/scans/SimulatedDrive.h"
#include "tests/support/LabelledScene.h"

namespace rangeloom::test {
namespace {

CleanSummary summaryOf(const Sequence& scans)
{
    return clean(scans, {.backend = backendUnderTest()}).summary();
}

CleanScore scoreOf(const Sequence& scans)
{
    return summaryOf(scans).score.value();
}

LabelledScene streetWithTraffic()
{
    LabelledScene scene = LabelledScene::street();
    scene.addCar(40, 2.2, -1);
    scene.addWalker(2, -2.4, 0.14);
    return scene;
}

LabelledScene roomWithTableAndWalker()
{
    LabelledScene scene = LabelledScene::room();
    scene.parts.push_back({{{0, 1.2, 0.8}, {2, 2.2, 0.83}}, ScenePart::Tested});
    scene.addWalker(3, -2, -0.1);
    return scene;
}

// Leaves as small boxes in a ball, with sky behind them.
std::vector<Box> crownAt(const glm::dvec3& centre)
{
    std::vector<Box> leaves;
    for (const glm::dvec3& point : randomPoints(4, 24)) {
        const glm::dvec3 leaf = centre + 1.5 * glm::normalize(point);
        leaves.push_back({leaf - 0.3, leaf + 0.3});
    }
    return leaves;
}

} // namespace

class StaticWorldTest : public QObject {
    Q_OBJECT
private slots:
    void aStructureStaysWhileTrafficGoes_data()
    {
        QTest::addColumn<std::vector<Box>>("boxes");
        QTest::addColumn<int>("beams");
        const std::vector<Box> arm{{{29, -4, 0.9}, {29.08, 0.8, 0.98}}};
        QTest::newRow("roof") << std::vector<Box>{{{10, -2.5, 2.5}, {17, 2.5, 2.62}}} << 16;
        QTest::newRow("bridge") << std::vector<Box>{{{8, -7, 4.2}, {17, 7, 4.5}}} << 16;
        QTest::newRow("barrier") << arm << 16;
        QTest::newRow("barrier, 64 beams") << arm << 64;
        QTest::newRow("rails") << std::vector<Box>{{{0, -3.55, 0.6}, {20, -3.5, 0.7}},
                                                   {{0, -3.55, 1.2}, {20, -3.5, 1.3}}}
                               << 16;
        // From 11.5 m away, a row falls on each of these.
        QTest::newRow("three rails") << std::vector<Box>{{{-15, -8.55, 0.3}, {30, -8.5, 0.35}},
                                                         {{-15, -8.55, 0.7}, {30, -8.5, 0.75}},
                                                         {{-15, -8.55, 1.1}, {30, -8.5, 1.15}}}
                                     << 16;
        QTest::newRow("crown") << crownAt({12, 6, 4.5}) << 16;
    }

    void aStructureStaysWhileTrafficGoes()
    {
        QFETCH(std::vector<Box>, boxes);
        QFETCH(int, beams);
        LabelledScene scene = streetWithTraffic();
        if (beams == 64)
            scene.beams = evenBeams(64, 22.5, -22.5);
        for (const Box& box : boxes)
            scene.parts.push_back({box, ScenePart::Tested});
        const std::vector<PointCloud> scans = scene.scans();
        for (const bool isNoisy : {false, true}) {
            const CleanScore score =
                scoreOf(inMemory(scans, isNoisy ? withNoise(scene.poses, 0.03, 0.1) : scene.poses));
            QVERIFY2(accuracyOf(score, ScenePart::Tested) >= (isNoisy ? 97 : 99) &&
                         score.staticAccuracy() >= 99.8 && accuracyOf(score, ScenePart::Car) >= 90 &&
                         accuracyOf(score, ScenePart::Walker) >= 80,
                     score.text().c_str());
        }
    }

    void pillarsStayThoughBentSweepsShiftThem()
    {
        LabelledScene scene = streetWithTraffic();
        scene.beams = evenBeams(32, 2, -24);
        for (const double x : {-4.0, 6.0, 16.0})
            scene.parts.push_back({{{x, 6, 0}, {x + 0.6, 6.6, 2.5}}, ScenePart::Tested});
        const auto saysBent = [](const CleanSummary& summary) {
            return std::ranges::any_of(summary.notes, [](const std::string& note) {
                return note.starts_with("the sweeps are bent");
            });
        };
        QVERIFY(!saysBent(summaryOf(scene.sequence())));
        scene.bendM = 1.25;
        const CleanSummary summary = summaryOf(scene.sequence());
        const CleanScore& score = summary.score.value();
        QVERIFY(saysBent(summary));
        QVERIFY2(accuracyOf(score, ScenePart::Tested) >= 99 && score.dynamicAccuracy() >= 95,
                 score.text().c_str());
    }

    void parkedCarsStayBesideTrafficThatFewScansSee()
    {
        const CleanScore score = scoreOf(Sequence(simulateDrive({.scans = 15,
                                                                 .lidar = Lidar::Vlp16,
                                                                 .mountDeg = {0, 90, 0},
                                                                 .positionNoiseM = 0,
                                                                 .angleNoiseDeg = 0})));
        QVERIFY2(score.worstStatic().value().accuracy() >= 99 && score.dynamicAccuracy() >= 80,
                 score.text().c_str());
    }

    void theSensorIsFoundInAVehiclesFrameThoughOneScanIsEmpty()
    {
        const LabelledScene scene = streetWithTraffic();
        const glm::dvec3 sensor{1, 0, 1.7};
        std::vector<PointCloud> scans = scene.scans();
        std::vector<Pose> poses = scene.poses;
        for (size_t scan = 0; scan < scans.size(); ++scan) {
            for (std::int64_t i = 0; i < scans[scan].size; ++i)
                scans[scan].setPoint(i, scan == scans.size() / 2 ? glm::dvec3(NAN)
                                                                 : scans[scan].point(i) + sensor);
            poses[scan].position = positionOf(poses[scan]) - sensor;
        }
        const CleanScore score = scoreOf(inMemory(scans, poses));
        QVERIFY2(score.staticAccuracy() >= 99.9 && score.dynamicAccuracy() >= 97, score.text().c_str());
    }

    void aTableStaysAtAnyScale()
    {
        for (const double scale : {1.0, 0.1}) {
            LabelledScene scene = roomWithTableAndWalker();
            scene.scale = scale;
            const CleanScore score = scoreOf(scene.sequence());
            QVERIFY2(accuracyOf(score, ScenePart::Tested) >= 99 && score.staticAccuracy() >= 99.8 &&
                         score.dynamicAccuracy() >= 90,
                     score.text().c_str());
        }
    }

    void everyMountingScoresAsALevelOne()
    {
        const auto scoreWith = [](const glm::dvec3& mountDeg) {
            LabelledScene scene = streetWithTraffic();
            scene.firings = 1800; // a VLP-16's at 10 Hz
            for (Pose& pose : scene.poses)
                pose = pose * Pose::fromEuler({}, mountDeg);
            return scoreOf(scene.sequence());
        };
        const double levelAccuracy = scoreWith({0, 0, 0}).dynamicAccuracy();
        for (const glm::dvec3& mountDeg :
             {glm::dvec3(0, 25, 0), glm::dvec3(180, 0, 0), glm::dvec3(90, 0, 0)}) {
            const CleanScore score = scoreWith(mountDeg);
            QVERIFY2(score.staticAccuracy() >= 99.5 && score.dynamicAccuracy() >= levelAccuracy - 3,
                     score.text().c_str());
        }
    }

    // As SLAM gives it, whose world is the frame of the first scan.
    void upIsFoundInAWorldThatLiesOnItsSide()
    {
        const LabelledScene scene = streetWithTraffic();
        const Pose turn = Pose::fromEuler({}, {90, 20, 0});
        std::vector<Pose> turned(scene.poses.size());
        std::ranges::transform(scene.poses, turned.begin(), [&](const Pose& pose) { return turn * pose; });
        const CleanSummary summary = summaryOf(inMemory(scene.scans(), turned));
        QVERIFY(glm::dot(toGlm(summary.up), toGlm(turn.axes[2])) > 0.999);
        QVERIFY(summary.score.value().associatedAccuracy() >= 98);
    }

    void aSlowWalkerAndACreepingCarGo()
    {
        LabelledScene scene = LabelledScene::street();
        scene.addCar(4, 4, 0.1);
        scene.addWalker(6, -4, 0.05);
        const CleanScore score = scoreOf(scene.sequence());
        QVERIFY2(score.staticAccuracy() >= 99.8 && accuracyOf(score, ScenePart::Car) >= 90 &&
                     accuracyOf(score, ScenePart::Walker) >= 80,
                 score.text().c_str());
    }

    void theMarginFollowsThePoseError()
    {
        const LabelledScene scene = LabelledScene::street();
        const CleanSummary exact = summaryOf(scene.sequence()), noisy = summaryOf(scene.sequence(0.05, 0.15));
        QVERIFY(exact.poseErrorM < 0.02 && noisy.poseErrorM > 0.1 && noisy.marginM > 1.2 * exact.marginM);
        QVERIFY2(noisy.score.value().staticAccuracy() >= 99.9, noisy.score.value().text().c_str());
    }

    void aNonRepetitiveSensorCleansARoom()
    {
        const CleanScore score = scoreOf(Sequence(simulateDrive(
            {.scans = 40, .seed = 5, .site = Site::Room, .lidar = Lidar::Avia, .positionNoiseM = 0.005})));
        QVERIFY2(score.staticAccuracy() >= 99.5 && score.dynamicAccuracy() >= 80, score.text().c_str());
    }

    void everyStructureOfTheSimulatedSuburbStays()
    {
        const CleanScore score = scoreOf(Sequence(simulateDrive(
            {.scans = 40, .seed = 5, .traffic = false, .site = Site::Suburb, .lidar = Lidar::Vlp16})));
        QVERIFY(score.classes.size() > 10);
        QVERIFY2(score.worstStatic().value().accuracy() >= 99, score.text().c_str());
    }
};

const bool staticWorldListed = addSuite<StaticWorldTest>("static-world", OnBoth);

} // namespace rangeloom::test

#include "StaticWorldTest.moc"
