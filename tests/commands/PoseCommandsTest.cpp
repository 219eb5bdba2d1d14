// check and align, and the options for poses, as a user runs them.
#include "tests/support/BoxWorld.h"
#include "tests/support/Program.h"

#include <QJsonArray>

namespace rangeloom::test {

class PoseCommandsTest : public QObject {
    Q_OBJECT
private slots:
    void refusedPosesAreCheckedAlignedAndThenTaken()
    {
        const Scratch drive, out;
        const std::vector<Pose> path = weavingPath(8);
        writeNumbered(drive, BoxWorld::street().sweeps(path));
        drive.write("poses.txt", kittiRows(withNoise(path, 0.2, 1)));
        const auto merging = [&](std::vector<std::string> more) {
            more.insert(more.begin(), {"merge", drive.path(), "-o", out / "map.pcd"});
            return runProgram(more);
        };
        VERIFY_ENDS(merging({}), 1, "--trust-poses skips this check");
        QCOMPARE(namesIn(out.path()), "");
        VERIFY_ENDS(merging({"--trust-poses"}), 0, "");
        VERIFY_ENDS(merging({"--margin", "2"}), 0, "");

        const Outcome checked = runProgram({"check", drive.path(), "-o", out / "scores.json", "--json"});
        VERIFY_ENDS(checked, 0, "the poses do not fit the scans");
        QCOMPARE(checked.json()["scores"].toArray().size(), 8);
        QVERIFY(checked.json()["median_error_m"].toDouble() > 0.2);
        QVERIFY(contentsOf(out / "scores.json").find("\"format\": \"rangeloom-check\"") != std::string::npos);

        VERIFY_ENDS(runProgram({"align", drive.path(), "-o", drive / "poses.txt"}), 1, "input");
        VERIFY_ENDS(runProgram({"align", drive.path(), "-o", out / "aligned.txt"}), 0, "");
        VERIFY_ENDS(merging({"--poses", out / "aligned.txt"}), 0, "");
        VERIFY_ENDS(merging({"--extrinsic", "1,2,3"}), 2, "--extrinsic takes six numbers");
    }
};

class PublicPosesTest : public QObject {
    Q_OBJECT
private slots:
    void semanticKittiIsCleanedAsWellAfterAligningNoisyPoses()
    {
        const Sequence published = openScans(publicFile("semantickitti-04"));
        const Sequence aligned =
            align(published.withPoses(withNoise(published.poses(), 0.2, 1)), {backendUnderTest()}).scans;
        const auto accuracyOf = [](const Sequence& scans) {
            return clean(scans, {.backend = backendUnderTest()}).summary().score.value().associatedAccuracy();
        };
        VERIFY_NEAR(accuracyOf(aligned), accuracyOf(published), 1);
    }
};

const bool poseCommandsListed = addSuite<PoseCommandsTest>("pose-commands");
const bool publicPosesListed = addSuite<PublicPosesTest>("public-poses", OnBoth | PublicData);

} // namespace rangeloom::test

#include "PoseCommandsTest.moc"
