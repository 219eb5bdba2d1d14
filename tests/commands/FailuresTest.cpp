// Input past the limits, and a world that fails: each gives a message, and damages nothing.
#include "io/clouds/CloudFile.h"
#include "io/images/Npy.h"
#include "pipeline/scans/ScanSource.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>

namespace rangeloom::test {
namespace {

void capResource(int resource, rlim_t most)
{
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
}

void capMemoryAndTime()
{
    capResource(RLIMIT_CPU, 10);
#ifndef __SANITIZE_ADDRESS__ // which reserves terabytes
    capResource(RLIMIT_DATA, 512 << 20);
#endif
}

// Even as root.
void obeyPermissions()
{
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
}

Outcome exportSmallImages(const Path& folder, const char* width, const std::function<void()>& prepare = {})
{
    return runProgram({"project", folder / "in", "-o", folder / "out", "--width", width, "--height", "2"},
                      prepare);
}

std::string repeated(const std::string& text, int times)
{
    return joined(std::vector(times, text), "");
}

} // namespace

class FailuresTest : public QObject {
    Q_OBJECT
private slots:
    void aFilePastTheLimitsIsRefusedUnderCaps_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        const auto add = [](const char* name, const std::string& bytes, const char* message) {
            QTest::newRow(name) << name << QByteArray::fromStdString(bytes) << message;
        };
        const std::string xyz = "FIELDS x y z\n", ply = "ply\nformat binary_little_endian 1.0\n";
        add("points.pcd", xyz + "POINTS 1000000000000\nDATA binary\n", "past the limit of 2,147,483,647");
        add("binary.pcd", xyz + "POINTS 2000000000\nDATA binary\n", "cut short");
        add("ascii.pcd", xyz + "POINTS 2000000000\nDATA ascii\n1 2 3\n", "cut short");
        add("packed.pcd", xyz + "POINTS 300000000\nDATA binary_compressed\n" + bytesOf(4U, 3'600'000'000U, 0),
            "cannot unpack");
        add("header.pcd", repeated("# on and on\n", 200'000), "within the limit of 1.0 MiB");
        add("fields.pcd", "FIELDS" + repeated(" a", 2000) + "\nPOINTS 1\nDATA binary\n", "1024 fields");
        add("count.pcd", xyz + "COUNT 1 1 4000000000\nPOINTS 1\nDATA binary\n", "65536 values");
        add("points.ply", ply + "element vertex 2000000000\nproperty float x\nend_header\n", "cut short");
        add("faces.ply",
            ply + "element face 1000000000000000\nproperty list uchar int i\nelement vertex 0\nend_header\n",
            "cut short");
    }

    void aFilePastTheLimitsIsRefusedUnderCaps()
    {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        const Scratch folder;
        VERIFY_ENDS(
            runProgram({"info", folder.write(name.toStdString(), bytes.toStdString())}, capMemoryAndTime), 1,
            message);
    }

    void optionsPastTheLimitsAreRefusedUnderCaps()
    {
        const Scratch folder;
        const std::string out = folder / "a.npy";
        VERIFY_ENDS(runProgram({"project", "--random", "3B", "-o", out}, capMemoryAndTime), 2, "2147483647");
        VERIFY_ENDS(
            runProgram({"project", "--random", "9", "--width", "65536", "--height", "16384", "-o", out},
                       capMemoryAndTime),
            2, "67,108,864 pixels");
        VERIFY_ENDS(runProgram({"simulate", "--drive", "100001", "-o", out}, capMemoryAndTime), 2, "100000");
        const Path big = folder.write("big.json", "");
        std::filesystem::resize_file(big, 1ULL << 32);
        VERIFY_ENDS(runProgram({"project", "--random", "9", "--sensor", big, "-o", out}, capMemoryAndTime), 1,
                    "past the limit of 1.0 MiB");
    }

    void anImageCannotClaimMoreThanItHolds()
    {
        const Scratch folder;
        const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (1000, 60000), }";
        VERIFY_REFUSED(
            readNpy(InputFile(folder.write("a.npy", std::string("\x93NUMPY\1\0", 8) +
                                                        bytesOf(std::uint16_t(header.size())) + header))),
            "cut short");
    }

    void aFullDiskLeavesTheEarlierFileWhole()
    {
        for (const std::string name : {"a.npy", "a.npz", "a.png", "a.tif", "a.pcd"}) {
            const Scratch folder;
            folder.write(name, "earlier");
            VERIFY_ENDS(runProgram({"project", "--random", "50k", "-o", folder / name},
                                   [] { capResource(RLIMIT_FSIZE, 4096); }),
                        1, "cannot write");
            QCOMPARE(contentsOf(folder / name), "earlier");
            QCOMPARE(namesIn(folder.path()), name);
        }
    }

    void aReadOnlyFolderIsAMessage()
    {
        namespace fs = std::filesystem;
        const Scratch folder;
        fs::create_directory(folder / "locked");
        fs::permissions(folder / "locked", fs::perms::owner_read | fs::perms::owner_exec);
        VERIFY_ENDS(runProgram({"project", "--random", "9", "-o", folder / "locked/a.npy"}, obeyPermissions),
                    1, "Permission denied");
        VERIFY_ENDS(runProgram({"clean", "--drive", "3", "-o", folder / "locked/out"}, obeyPermissions), 1,
                    "Permission denied");
    }

    void anExportThatCannotStartKeepsTheEarlierImages_data()
    {
        QTest::addColumn<QString>("protectedFile");
        for (const char* name : {"sensor.json", ".rangeloom-export", "000150.npy", "000150.json"})
            QTest::newRow(name) << name;
        QTest::newRow("no room for the record") << "";
    }

    void anExportThatCannotStartKeepsTheEarlierImages()
    {
        QFETCH(QString, protectedFile);
        const Scratch folder;
        for (int scan = 0; scan < 200; ++scan)
            folder.writeCloud("in/" + numberedName(scan) + ".bin", cloudOf(randomPoints(scan, 100)));
        VERIFY_ENDS(exportSmallImages(folder.path(), "16"), 0, "");
        const std::string names = namesIn(folder / "out"), first = contentsOf(folder / "out/000000.npy");

        std::function<void()> prepare = [] { capResource(RLIMIT_FSIZE, 2048); }; // enough for an image
        if (!protectedFile.isEmpty()) {
            std::filesystem::permissions(folder / "out" / protectedFile.toStdString(),
                                         std::filesystem::perms::owner_read);
            prepare = obeyPermissions;
        }
        VERIFY_ENDS(exportSmallImages(folder.path(), "8", prepare), 1, "cannot write");
        QCOMPARE(namesIn(folder / "out"), names);
        QVERIFY(contentsOf(folder / "out/000000.npy") == first);
    }

    void aFileThatShrinksIsAnErrorAndOneThatVanishesIsReadWhole()
    {
        const Scratch folder;
        const PointCloud cloud = cloudOf(randomPoints(1, 1'000'000));
        const Path path = folder.writeCloud("a.pcd", cloud);
        VERIFY_REFUSED(readPoints(path, {}, {[&](std::string_view, double) {
                                      std::filesystem::resize_file(path, 500);
                                  }}),
                       "it shrank");
        folder.writeCloud("a.pcd", cloud);
        QVERIFY(sameBits(
            readPoints(path, {}, {[&](std::string_view, double) { std::filesystem::remove(path); }}).axes[1],
            cloud.axes[1]));
    }
};

const bool failuresListed = addSuite<FailuresTest>("failures");

} // namespace rangeloom::test

#include "FailuresTest.moc"
