// Which errors a job survives, and how each front end spells the options that a message names.
#include "io/files/FolderLock.h"
#include "io/files/OutputFile.h"
#include "pipeline/scans/ScanSource.h"
#include "tests/support/Fixtures.h"

namespace rangeloom::test {
namespace {

// Its scan 70 throws. There are too many for the fit to read them all.
template <class E, class... Arguments>
Sequence failingScans(Arguments... arguments)
{
    ScanSource scans = Sequence(std::vector(200, Cloud(cloudOf(randomPoints(1, 50)))), {}).source();
    scans.readPoints = [=, read = scans.readPoints](std::int64_t index, const Progress& progress) {
        return index == 70 ? withFile("70.pcd", [&]() -> PointCloud { throw E(arguments...); })
                           : read(index, progress);
    };
    return Sequence(scans);
}

} // namespace

class JobErrorsTest : public QObject {
    Q_OBJECT
private slots:
    void aFaultOfTheDataFailsOneScan()
    {
        const Scratch folder;
        const DatasetSummary summary =
            exportDataset(failingScans<DataError>("it is bad"), folder / "out", {.image = {.width = 8}});
        QCOMPARE(summary.written, 199);
        QCOMPARE(summary.failures.size(), 1U);
        QCOMPARE(summary.failures[0].scan, 70);
        QCOMPARE(summary.failures[0].message, "70.pcd: it is bad");
    }

    void aCudaFaultOrALackOfMemoryStopsABatchAndBlamesNoFile()
    {
        const Scratch folder;
        const DatasetOptions options{.image = {.width = 8}};
        const auto cudaFails = [&] {
            exportDataset(failingScans<DeviceError>("CUDA failed"), folder / "a", options);
        };
        const auto memoryRunsOut = [&] {
            exportDataset(failingScans<OutOfMemory>("no memory"), folder / "b", options);
        };
        QVERIFY(throws<DeviceError>(cudaFails));
        QCOMPARE(errorOf(cudaFails), "CUDA failed");
        QVERIFY(throws<OutOfMemory>(memoryRunsOut));
        QCOMPARE(errorOf(memoryRunsOut), "no memory");
        QVERIFY(!std::filesystem::exists(folder / "a/000199.npy") &&
                !std::filesystem::exists(folder / "b/000199.npy"));
    }

    void onlyWholeNamesOfOptionsAreTranslated()
    {
        constexpr std::array<Term, 1> terms{{{"Rows::Beams", "one row a beam"}}};
        QCOMPARE(translated("in/Rows::Beams: 'Rows::Beams' needs Rows::Beams, not Rows::Beamsx", terms),
                 "in/Rows::Beams: 'Rows::Beams' needs one row a beam, not Rows::Beamsx");
    }

    void leftoversAreRemovedButNotWhatIsBeingWritten()
    {
        const Scratch folder;
        OutputFile live(folder / "live.txt");
        folder.write(".rangeloom-1-0.part",
                     "of a killed run on another host, whose process number is in use here");
        prepareFolder(folder.path());
        QCOMPARE(namesIn(folder.path()), live.temporaryPath().filename().string());
        live.commit();
        QCOMPARE(namesIn(folder.path()), "live.txt");
    }

    void aFolderTakesOneJobAtATime()
    {
        const Scratch folder;
        const Sequence scans(std::vector(3, streetScan(0)), std::vector(3, Pose()));
        {
            const FolderLock other(folder / "out");
            VERIFY_REFUSED(exportDataset(scans, folder / "out"), "another run is writing there");
            VERIFY_REFUSED(cleanInto(scans, folder / "out"), "another run is writing there");
        }
        QCOMPARE(exportDataset(scans, folder / "out").written, 3);
    }

    void shardsShareAFolderUnlessTheyOverlap()
    {
        const Scratch folder;
        const FolderLock first(folder.path(), {0, 2});
        {
            const FolderLock third(folder.path(), {2, 4});
        }
        VERIFY_REFUSED(FolderLock(folder.path(), {0, 2}), "the same scans");
        VERIFY_REFUSED(FolderLock(folder.path(), {1, 3}), "the same scans");
        VERIFY_REFUSED(FolderLock(folder.path(), {0, 1}), "another run");
    }
};

const bool jobErrorsListed = addSuite<JobErrorsTest>("job-errors");

} // namespace rangeloom::test

#include "JobErrorsTest.moc"
