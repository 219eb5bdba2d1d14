// What `clean` writes and refuses, the carrier's box, and the simulator's drives.
#include "io/clouds/CloudFile.h"
#include "tests/support/LabelledScene.h"
#include "tests/support/Program.h"
#include "tests/support/Sweeps.h"

#include <QJsonArray>

namespace rangeloom::test {
namespace {

// Eight scans of a street with a car, as scans/NUMBER.EXTENSION with poses.txt.
void saveStreet(const Scratch& folder, const std::string& extension, const std::vector<ScenePart>& more = {})
{
    LabelledScene scene = LabelledScene::street();
    scene.poses.resize(8);
    scene.addCar(0, 3, -2);
    scene.parts.insert(scene.parts.end(), more.begin(), more.end());
    const std::vector<PointCloud> scans = scene.scans();
    for (size_t i = 0; i < scans.size(); ++i)
        folder.writeCloud(fmt::format("in/scans/{:06}{}", i, extension), scans[i]);
    folder.write("in/poses.txt", kittiRows(scene.poses));
}

} // namespace

class CleanCommandTest : public QObject {
    Q_OBJECT

    std::string m_backend = settings::backend.nameOf(backendUnderTest());

private slots:
    void scansAreSavedInTheirOwnFrameAndFormatWithoutWhatMoved()
    {
        for (const std::string extension : {".pcd", ".ply", ".bin"}) {
            const Scratch folder;
            saveStreet(folder, extension);
            const std::vector<std::string> command{"clean",   folder / "in/scans", "-o",     folder / "out",
                                                   "--scans", "--backend",         m_backend};
            VERIFY_ENDS(runProgram(command), 0, "");
            VERIFY_ENDS(runProgram(command), 0, ""); // over its own results
            const PointCloud scan = readPoints(folder / "in/scans" / ("000004" + extension)),
                             saved = readPoints(folder / "out/scans" / ("000004" + extension));
            const std::string labels = contentsOf(folder / "out/labels/000004.label");
            std::int64_t next = 0;
            for (std::int64_t i = 0; i < scan.size; ++i) {
                if (labels.substr(4 * i, 4) == bytesOf(9))
                    QVERIFY(next < saved.size && saved.point(next++) == scan.point(i));
            }
            QVERIFY(next == saved.size && next < scan.size - 100 &&
                    saved.fields.size() == scan.fields.size());
            VERIFY_ENDS(runProgram({"merge", folder / "out/scans", "--poses", folder / "in/poses.txt", "-o",
                                    folder / "map.pcd"}),
                        0, "");
        }
    }

    void anOrganisedScanKeepsItsGrid()
    {
        const Scratch folder;
        const HallSweep hall;
        Table table = hall.stored(Stored::Organised).toTable();
        table.gridWidth = hall.firings;
        std::filesystem::create_directory(folder / "scans");
        for (int i = 0; i < 3; ++i)
            writeInOwnLayout(folder / "scans" / fmt::format("{:06}.pcd", i), table);
        folder.write("poses.txt", kittiRows(std::vector(3, hall.pose)));
        VERIFY_ENDS(runProgram({"clean", folder / "scans", "-o", folder / "out", "--scans", "--carrier",
                                "0,-9,-2,9,9,0"}),
                    0, "");
        const PointCloud scan = readPoints(folder / "scans/000001.pcd"),
                         saved = readPoints(folder / "out/scans/000001.pcd");
        QVERIFY(saved.gridWidth == hall.firings && saved.size == scan.size);
        const std::int64_t lowestAhead = saved.size - hall.firings / 2;
        QVERIFY(scan.isValid(lowestAhead) && !saved.isValid(lowestAhead) && saved.point(0) == scan.point(0));
    }

    void scansThatNoCleaningWroteAreNotReplaced()
    {
        const Scratch folder;
        saveStreet(folder, ".pcd");
        const Path other = folder.write("out/scans/000001.pcd", "mine");
        VERIFY_ENDS(runProgram({"clean", folder / "in/scans", "-o", folder / "out", "--scans"}), 1,
                    "no cleaning wrote");
        QCOMPARE(contentsOf(other), "mine");
    }

    void cleanedScansAreNotLeftBesideOtherResults()
    {
        const Scratch folder;
        saveStreet(folder, ".pcd");
        VERIFY_ENDS(runProgram({"clean", folder / "in/scans", "-o", folder / "out", "--scans"}), 0, "");
        VERIFY_ENDS(runProgram({"clean", folder / "in/scans", "-o", folder / "out"}), 1,
                    "use --scans to replace them");
    }

    void tooFewScansAreRefused()
    {
        const Scratch folder;
        saveStreet(folder, ".pcd");
        VERIFY_ENDS(runProgram({"clean", folder / "in/scans/000000.pcd", "-o", folder / "out"}), 1,
                    "name the folder of the scans");
        VERIFY_ENDS(runProgram({"clean", folder / "in/scans", "--frames", "2:4", "-o", folder / "out"}), 1,
                    "Take more with --frames");
        QVERIFY(!std::filesystem::exists(folder / "out"));
    }

    void theCarrierLeavesNoTrail()
    {
        const Scratch folder;
        saveStreet(folder, ".pcd",
                   {{{{-16.6, -0.5, 1.2}, {-15.5, 0.5, 1.5}}, ScenePart::Tested, {1.25, 0, 0}}});
        const auto carrierPointsIn = [&](const Path& file) {
            const PointCloud cloud = readPoints(folder / file);
            const Field& labels = *findField(cloud.fields, "label");
            return std::count(labels.data<std::uint32_t>(), labels.data<std::uint32_t>() + cloud.size,
                              ScenePart::Tested);
        };
        const std::string box = "-1.7,-0.6,-0.6,0,0.6,0";
        VERIFY_ENDS(runProgram({"merge", folder / "in/scans", "-o", folder / "all.pcd"}), 0, "");
        QVERIFY(carrierPointsIn("all.pcd") > 1000);
        for (const QJsonObject& json :
             {runProgram({"merge", folder / "in/scans", "-o", folder / "map.pcd", "--carrier", box, "--json"})
                  .json(),
              runProgram({"clean", folder / "in/scans", "-o", folder / "out", "--carrier", box, "--json"})
                  .json()}) {
            QCOMPARE(json["carrier"].toInt(), carrierPointsIn("all.pcd"));
            QCOMPARE(json["invalid"].toInt(-1), 0);
        }
        QCOMPARE(carrierPointsIn("map.pcd") + carrierPointsIn("out/static.pcd") +
                     carrierPointsIn("out/dynamic.pcd"),
                 0);
        VERIFY_ENDS(
            runProgram({"merge", folder / "in/scans", "-o", folder / "map.pcd", "--carrier", "1,0,0,-1,1,1"}),
            2, "its x runs from 1 to -1");
    }

    void aSimulatedDriveHasTruePosesAndScoresForEachClass()
    {
        const Scratch folder;
        VERIFY_ENDS(runProgram({"simulate", "--drive", "12", "--site", "suburb", "--lidar", "vlp16",
                                "--mount", "90,0,0", "--pose-noise", "0.03,0.1", "-o", folder / "drive"}),
                    0, "");
        const QJsonObject noisy =
                              runProgram({"clean", folder / "drive", "-o", folder / "out", "--json"}).json(),
                          exact =
                              runProgram({"clean", folder / "drive", "--poses",
                                          folder / "drive/true_poses.txt", "-o", folder / "out", "--json"})
                                  .json();
        QVERIFY(exact["pose_error_m"].toDouble(1) < noisy["pose_error_m"].toDouble() / 2);
        int points = 0;
        for (const auto& each : exact["classes"].toArray())
            points += each.toObject()["points"].toInt();
        QCOMPARE(points, exact["points"].toInt(-1));
    }
};

const bool cleanCommandListed = addSuite<CleanCommandTest>("clean-command", OnBoth);

} // namespace rangeloom::test

#include "CleanCommandTest.moc"
