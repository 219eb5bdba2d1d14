// Exporting a folder of scans.
#include "io/images/Npy.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"

#include <csignal>

namespace rangeloom::test {
namespace {

PointCloud batchScan(int beams = 8)
{
    std::vector<Beam> all = evenBeams(8, 7, -7);
    all.erase(all.begin() + 2, all.end() - (beams - 2));
    return cloudOf(sweepOf(all, 360));
}

} // namespace

class ExportFolderTest : public QObject {
    Q_OBJECT
private slots:
    void aDamagedScanIsNamedAndTheRestGoOn()
    {
        const Scratch folder;
        folder.writeCloud("in/1.pcd", batchScan());
        folder.write("in/2.pcd", "FIELDS x y z\nPOINTS 9\nDATA binary\n");
        folder.writeCloud("in/3.pcd", batchScan());
        VERIFY_ENDS(runProgram({"project", folder / "in", "-o", folder / "out", "--format", "npz"}), 1,
                    "2.pcd: it is cut short");
        QCOMPARE(namesIn(folder / "out"), "1.npz 3.npz sensor.json");
    }

    void namedLabelsThatDoNotFitFailTheirScanAndOtherScansDoNotResume()
    {
        const Scratch folder;
        for (const char* name : {"in/1.pcd", "in/2.pcd", "other/1.pcd"})
            folder.writeCloud(name, batchScan());
        folder.write("mine/1.label", std::string(4 * batchScan().size, 0));
        folder.write("mine/2.label", "four");
        VERIFY_ENDS(runProgram({"project", folder / "in", "-o", folder / "out", "--format", "npz", "--labels",
                                folder / "mine"}),
                    1, "2.label: it has 4 bytes");
        VERIFY_ENDS(runProgram({"project", folder / "other", "-o", folder / "out", "--format", "npz",
                                "--skip-existing"}),
                    1, "other settings or inputs");
    }

    void scansWithOneStemKeepApart()
    {
        const Scratch folder;
        folder.writeCloud("in/a.bin", batchScan());
        folder.writeCloud("in/a.pcd", batchScan());
        VERIFY_ENDS(runProgram({"project", folder / "in", "-o", folder / "out", "--format", "png"}), 0, "");
        QCOMPARE(namesIn(folder / "out"), "a.bin.png a.pcd.png sensor.json");
    }

    void scansAreNotReplacedByTheirImages()
    {
        const Scratch folder;
        folder.writeCloud("a.pcd", batchScan());
        VERIFY_ENDS(runProgram({"project", folder.path(), "-o", folder.path(), "--format", "pcd"}), 1,
                    "it is an input");
        QCOMPARE(namesIn(folder.path()), "a.pcd");
    }

    void aRingThatAScanLacksStaysAnEmptyRow()
    {
        const Scratch folder;
        folder.writeCloud("in/0.pcd", batchScan(7));
        folder.writeCloud("in/1.pcd", batchScan());
        VERIFY_ENDS(runProgram({"project", folder / "in", "-o", folder / "out"}), 0, "");
        const Raster image = readNpy(InputFile(folder / "out/0.npy"));
        QCOMPARE(image.height, 8);
        for (int pixel = 0; pixel < image.values.rows; ++pixel)
            QCOMPARE(image.values.at(pixel) < 0, pixel / image.width == 2);
    }

    void aStoppedRunResumesWithItsOwnSettingsOnly_data()
    {
        QTest::addColumn<int>("signal");
        QTest::newRow("Ctrl-C") << SIGINT;
        QTest::newRow("kill") << SIGKILL;
    }

    void aStoppedRunResumesWithItsOwnSettingsOnly()
    {
        QFETCH(int, signal);
        constexpr int scans = 3000;
        const Scratch folder;
        const Path first = folder.writeCloud("in/0.pcd", batchScan());
        for (int i = 1; i < scans; ++i)
            std::filesystem::create_hard_link(first, folder / fmt::format("in/{}.pcd", i));
        std::vector<std::string> arguments{"project",  folder / "in", "-o",    folder / "out",
                                           "--format", "png",         "--json"};
        Program running(arguments);
        for (const QDeadlineTimer patience(60'000);
             !std::filesystem::exists(folder / "out/3.png") && !patience.hasExpired();)
            QThread::usleep(200);
        for (int sent = 0; sent < 2; ++sent, QThread::usleep(100)) // as timeout does
            running.signal(signal);
        VERIFY_ENDS(running.wait(), signal == SIGINT ? 1 : -1, signal == SIGINT ? "cancelled" : "");

        arguments.emplace_back("--skip-existing");
        const QJsonObject resumed = runProgram(arguments).json();
        QVERIFY(resumed["skipped"].toInt() > 0 && resumed["written"].toInt() > 0);
        QVERIFY(namesIn(folder / "out").find(".part") == std::string::npos);
        const std::string whole = contentsOf(folder / "out/0.png");
        for (int i = 1; i < scans; ++i)
            QVERIFY(contentsOf(folder / fmt::format("out/{}.png", i)) == whole);
        arguments.insert(arguments.end(), {"--width", "100"});
        VERIFY_ENDS(runProgram(arguments), 1, "made with other settings");
    }
};

const bool exportFolderListed = addSuite<ExportFolderTest>("export-folder");

} // namespace rangeloom::test

#include "ExportFolderTest.moc"
