// Removing what moved, and only that.
#include "pipeline/cleaning/Clean.h"
#include "pipeline/cleaning/Observers.h"
#include "pipeline/cleaning/Score.h"
#include "pipeline/cleaning/Tracker.h"
#include "pipeline/scans/SimulatedDrive.h"
#include "tests/support/LabelledScene.h"

#include <random>
#include <set>

namespace rangeloom::test {
namespace {

CleanResult cleaned(const ScanSource& scans)
{
    return cleanScans(scans, {.backend = backendUnderTest()}, 1, {});
}

ScanSource sequenceOfScans(const std::vector<PointList>& scans, const std::vector<Pose>& poses)
{
    std::vector<Cloud> clouds;
    clouds.reserve(scans.size());
    for (const PointList& scan : scans)
        clouds.emplace_back(cloudOf(scan));
    return Sequence(clouds, poses).source();
}

// A 32-beam sensor at each pose. `cast` gives the range along a ray in the world.
template <class Cast>
std::vector<PointList> scanWorld(const std::vector<Pose>& poses, const Cast& cast)
{
    std::vector<PointList> scans;
    for (const Pose& pose : poses) {
        PointList& scan = scans.emplace_back();
        for (const glm::dvec3& point : sweepOf(evenBeams(32, 10, -21), 1800)) {
            const glm::dvec3 direction = glm::normalize(point);
            if (const double rangeM = cast(positionOf(pose), rotationOf(pose) * direction);
                rangeM > 0 && rangeM < 70)
                scan.push_back(direction * rangeM);
        }
    }
    return scans;
}

double percentKept(const CleanResult& cleaning)
{
    const auto kept = double(cleaning.summary.staticPoints);
    return 100 * kept / (kept + double(cleaning.summary.movingPoints));
}

} // namespace

class CleaningTest : public QObject {
    Q_OBJECT
private slots:
    // A board stands in the first of four scans from one place, and another in all but the first.
    void eachObserverIsCountedOnceByWhatItsRayMet()
    {
        LabelledScene scene = LabelledScene::room();
        scene.poses.assign(4, {.position = {0, 0, 1}});
        scene.parts.push_back({{{3, -0.5, 0}, {3.1, 0.5, 2}}});
        const PointCloud first = scene.scans().front();
        scene.parts.back() = {{{-0.5, 2, 0}, {0.5, 2.1, 2}}};
        std::vector<PointCloud> scans = scene.scans();
        scans.front() = first;
        const CleanResult cleaning = cleaned(inMemory(scans, scene.poses).source());
        const auto evidenceNear = [&](const glm::dvec3& place) {
            std::int64_t nearest = 0;
            for (std::int64_t i = 0; i < first.size; ++i)
                nearest = glm::distance(first.point(i), place) < glm::distance(first.point(nearest), place)
                              ? i
                              : nearest;
            const Evidence e = cleaning.evidence[0][nearest];
            return QList<int>{e.seenThrough, e.confirmed, e.occluded, e.asked()};
        };
        QCOMPARE(evidenceNear({3, 0, 0}), (QList{3, 0, 0, 3}));
        QCOMPARE(evidenceNear({0, -4, 0}), (QList{0, 3, 0, 3}));
        QCOMPARE(evidenceNear({0, 4, 0}), (QList{0, 0, 3, 3}));
    }

    void aStandingSensorAsksABoundedSpreadOfScans()
    {
        const std::vector<Pose> standing(5000);
        std::set<std::int64_t> held;
        for (const auto& observers : observersFor(standing, 2000, 2000 + batchScans, 75)) {
            QVERIFY(std::ssize(observers) == mostObservers && observers.front() < 1700 &&
                    observers.back() > 2300);
            held.insert(observers.begin(), observers.end());
        }
        QVERIFY(std::ssize(held) < 2 * mostObservers);
        const auto observers = observersFor(standing, 2000, 2001, 75).at(0);
        QVERIFY(std::ranges::includes(observers, std::array{1998, 1999, 2001, 2002}) &&
                !std::ranges::count(observers, 2000));
    }

    void aTrackEndsAFixedNumberOfScansFromItsEvidence()
    {
        constexpr int scans = 60, seenIn = 30;
        Tracker tracker;
        for (int scan = 0; scan < scans; ++scan) {
            const ScanObjects found{SharedArray<ScanObject>(1), SharedArray<int>(1)};
            found.objects[0] = {.probes = 9,
                                .verdict = scan == seenIn || scan == seenIn + 1 ? Verdict::Likely
                                                                                : Verdict::Unconfirmed};
            for (ValueRange& axis : found.objects[0].box.axes)
                axis = {~toOrdered(0.1f * float(scan % 2)), toOrdered(1.5f)};
            found.objectOfPoint[0] = 0;
            tracker.add(found, {}, 1);
        }
        tracker.finish();
        for (int scan = 0; scan < scans; ++scan)
            QCOMPARE(tracker.take()[0] == 1,
                     scan >= seenIn - Tracker::longestTrack && scan <= seenIn + 1 + Tracker::longestTrack);
    }

    void class251CountsAsMoving()
    {
        const PointCloud scan =
            cloudOf(PointList(4, {1, 0, 0}), {fieldOf<std::uint32_t>("label", {9, 251, 251, 250})});
        const SharedArray<std::uint8_t> decided(4);
        std::ranges::copy(std::array<std::uint8_t, 4>{0, 1, 0, 0}, decided.begin());
        std::optional<CleanScore> score;
        addToScore(score, scan, decided);
        QCOMPARE(score.value().staticAccuracy(), 100);
        QCOMPARE(score.value().dynamicAccuracy(), 50);
    }

    void aRampWithPoseNoiseStays()
    {
        const double slope = std::tan(glm::radians(10.0));
        std::vector<Pose> poses(15);
        for (int i = 0; i < 15; ++i)
            poses[i].position = {double(i), 0, 1.7 + slope * i};
        const auto scans = scanWorld(poses, [&](const glm::dvec3& from, const glm::dvec3& d) {
            return (slope * from.x - from.z) / (d.z - slope * d.x);
        });
        std::mt19937 random(1);
        std::normal_distribution noise(0.0, 0.02);
        for (Pose& pose : poses)
            pose.position = positionOf(pose) + glm::dvec3{noise(random), noise(random), noise(random)};
        QVERIFY(percentKept(cleaned(sequenceOfScans(scans, poses))) >= 99);
    }

    void aThinPoleWithPoseErrorStays()
    {
        std::vector<Pose> poses(12);
        for (int i = 0; i < 12; ++i)
            poses[i].position = {double(i), 0, 1.7};
        const auto scans = scanWorld(poses, [](const glm::dvec3& from, const glm::dvec3& d) {
            const glm::dvec2 toPole = glm::dvec2(18, 6) - glm::dvec2(from), level(d);
            const double along = glm::dot(toPole, level) / glm::dot(level, level);
            const double behind = std::min(d.z < 0 ? -from.z / d.z : 99, 25 / std::abs(d.y));
            return along > 0 && along < behind && glm::distance(along * level, toPole) < 0.05 ? along
                                                                                              : behind;
        });
        for (int i = 0; i < 12; ++i)
            poses[i] = poses[i] * Pose::fromEuler({}, {0, 0, 0.3 * (i % 3 - 1)});
        QCOMPARE(cleaned(sequenceOfScans(scans, poses)).summary.movingPoints, 0);
    }

    void trafficIsRemovedFromASimulatedDrive()
    {
        const CleanScore score = cleaned(simulateDrive({.scans = 24, .seed = 11})).summary.score.value();
        QVERIFY2(score.movingPoints > 10'000 && score.staticAccuracy() >= 99 &&
                     score.associatedAccuracy() >= 97,
                 score.text().c_str());
    }

    void aStillDriveIsKept()
    {
        QVERIFY(percentKept(cleaned(simulateDrive({.scans = 16, .seed = 12, .traffic = false}))) >= 99.8);
    }

    void trueLabelsDoNotFeedTheDecision()
    {
        const ScanSource drive = simulateDrive({.scans = 5});
        ScanSource bare = drive;
        bare.readPoints = [&](std::int64_t i, const Progress&) {
            PointCloud scan = drive.read(i);
            scan.fields.clear();
            return scan;
        };
        const CleanResult with = cleaned(drive), without = cleaned(bare);
        QVERIFY(with.summary.score && !without.summary.score);
        QVERIFY(sameBits(with.partition.parts[2], without.partition.parts[2]));
    }

    void everyValidPointIsSavedOnceWithItsFieldsAndItsLabel()
    {
        const Scratch folder;
        ScanSource drive = simulateDrive({.scans = 5});
        drive.readPoints = [whole = drive.readPoints](std::int64_t i, const Progress&) {
            PointCloud scan = whole(i, {});
            scan.setPoint(3, glm::dvec3(NAN));
            return scan;
        };
        clean(Sequence(drive), {.backend = backendUnderTest()}).save(folder.path());
        const std::array clouds{readPoints(folder / "static.pcd"), readPoints(folder / "dynamic.pcd")};
        std::array<std::int64_t, 2> next{};
        for (int scan = 0; scan < 5; ++scan) {
            const PointCloud points = drive.inWorld(scan, drive.read(scan), drive.origin());
            const std::string labels = contentsOf(folder / "labels" / fmt::format("{:06}.label", scan));
            QCOMPARE(std::ssize(labels), 4 * points.size);
            for (std::int64_t i = 0; i < points.size; ++i) {
                const std::string label = labels.substr(4 * i, 4);
                const bool moved = label == bytesOf(251);
                QVERIFY(i == 3 ? label == bytesOf(0) : moved || label == bytesOf(9));
                if (i != 3)
                    QVERIFY(clouds[moved].fields[0].at(next[moved]) == points.fields[0].at(i) &&
                            clouds[moved].point(next[moved]++) == points.point(i));
            }
        }
        QVERIFY(next[0] == clouds[0].size && next[1] == clouds[1].size && next[1] > 0);
    }
};

const bool cleaningListed = addSuite<CleaningTest>("cleaning", OnBoth);

} // namespace rangeloom::test

#include "CleaningTest.moc"
