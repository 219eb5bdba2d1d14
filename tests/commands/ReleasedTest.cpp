// Files that earlier releases wrote, kept in tests/released/, open as they did then.
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"

namespace rangeloom::test {

class ReleasedTest : public QObject {
    Q_OBJECT

    const Path m_released = Path(QCoreApplication::applicationDirPath().toStdString()) / "released/0.1.0";
    Scratch m_folder;

    std::string pointsOf(const Path& image) const
    {
        runProgram({"unproject", image, "-o", m_folder / "points.bin", "--json"}).json();
        return contentsOf(m_folder / "points.bin");
    }

private slots:
    void everyImageGivesThePointsStoredBesideIt()
    {
        int images = 0;
        for (const auto& stored : std::filesystem::directory_iterator(m_released / "points")) {
            QVERIFY2(pointsOf(m_released / stored.path().stem()) == contentsOf(stored),
                     stored.path().c_str());
            ++images;
        }
        QCOMPARE(images, 10);
    }

    void everySensorFileGivesItsImageAgain()
    {
        const Path scan = m_released / "scans/000000.pcd", again = m_folder / "again.npy";
        for (const char* sensor : {"sensor.json", "beams.json", "dataset/sensor.json"}) {
            VERIFY_ENDS(runProgram({"project", scan, "--sensor", m_released / sensor, "-o", again}), 0, "");
            QVERIFY2(contentsOf(again) == contentsOf(m_released / "beams.npy"), sensor);
        }
        QVERIFY(SensorModel::load(m_released / "posed.json").beams.empty());
    }

    void theDataSetsImagesHoldThePointsOfTheirScans()
    {
        for (const std::string name : {"000000", "000001"}) {
            const Cloud scan = readCloud(m_released / "scans" / (name + ".pcd"));
            const Cloud back = unproject(m_released / "dataset" / (name + ".npz"));
            const std::vector<double> indices = back.field("index");
            QCOMPARE(back.size(), scan.size());
            for (std::int64_t i = 0; i < back.size(); ++i)
                QVERIFY(back.point(i) == scan.point(std::int64_t(indices[i])));
        }
    }

    void theDataSetResumes()
    {
        const Path copy = m_folder / "dataset";
        std::filesystem::copy(m_released / "dataset", copy);
        std::filesystem::remove(copy / "000001.npz");
        const QJsonObject json = runProgram({"project", m_released / "scans", "-o", copy, "--format", "npz",
                                             "--skip-existing", "--json"})
                                     .json();
        QCOMPARE(QList({json["skipped"].toInt(), json["written"].toInt()}), QList({1, 1}));
        for (const char* name : {"000000.npz", "000001.npz", "sensor.json"})
            QVERIFY2(contentsOf(copy / name) == contentsOf(m_released / "dataset" / name), name);
    }
};

const bool releasedListed = addSuite<ReleasedTest>("released");

} // namespace rangeloom::test

#include "ReleasedTest.moc"
