// Real recordings and surveys, against what other tools read. RANGELOOM_TEST_DATA names their folder.
#include "io/survey/Laz.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"

#include <QJsonArray>

namespace rangeloom::test {

class PublicFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void everyFileHasItsListedCountsAndBounds_data()
    {
        QTest::addColumn<QStringList>("row");
        for (const QString& line :
             QString::fromStdString(contentsOf(publicFile("formats/files.tsv"))).split('\n')) {
            if (const QStringList row = line.split('\t');
                row[0].contains('/') && !row[0].startsWith("calibration"))
                QTest::newRow(qPrintable(row[0] + row[1])) << row;
        }
    }

    void everyFileHasItsListedCountsAndBounds()
    {
        QFETCH(QStringList, row);
        std::vector<std::string> arguments{"info", publicFile("formats/" + row[0].toStdString()), "--json"};
        if (!row[1].isEmpty())
            arguments.insert(arguments.end(), {"--topic", row[1].toStdString()});
        const Outcome outcome = runProgram(arguments);
        if (row[0].endsWith(".laz") && !canReadLaz()) {
            VERIFY_ENDS(outcome, 1, "pdal translate");
            QSKIP("this build has no LASzip");
        }
        if (row[2] == "0") {
            VERIFY_ENDS(outcome, 1, "play it through velodyne_pointcloud");
            return;
        }
        const QJsonObject json = outcome.json();
        QCOMPARE(json["frames"].toInt(), row[2].isEmpty() ? 1 : row[2].toInt());
        QCOMPARE(json["points"].toInt(), row[3].toInt());
        QCOMPARE(json["finite"].toInt(), row[4].toInt());
        for (int i = 0; i < 6; ++i)
            VERIFY_NEAR(json[i < 3 ? "min" : "max"][i % 3].toDouble(), row[5 + i].toDouble(),
                        1e-7 + 1e-9 * std::abs(row[5 + i].toDouble()));
    }

    void eachMadeRecordingGivesTheMapOfItsScans()
    {
        constexpr std::int64_t thinning = 4;
        const Sequence files = openScans(publicFile("mulran-kaist03"));
        for (const char* name : {"made_poses_ros1_lz4.bag", "made_poses_ros2_sqlite3", "made_poses_ros2_mcap",
                                 "made_livox_ros1_bz2.bag", "made_livox_ros2_mcap"}) {
            const Cloud map = mergedCloud(openScans(publicFile("formats/bags") / name));
            std::int64_t point = 0;
            for (const Scan& scan : files.frames(0, 3)) {
                for (std::int64_t i = 0; i < scan.cloud.size(); i += thinning)
                    VERIFY_NEAR(glm::distance(toGlm(map.point(point++)),
                                              scan.pose.value() * toGlm(scan.cloud.point(i))),
                                0, 1e-4);
            }
            QCOMPARE(map.size(), point);
        }
    }

    void aRecordedSweepKeepsItsRings()
    {
        const PointCloud sweep =
            readPoints(publicFile("formats/bags/pointcloudset_ouster_os1.mcap"), {.frame = 1});
        const HostImage image = imageOf(sweep);
        QCOMPARE(image.model.height, 64);
        const Field& rings = *findField(sweep.fields, "ring");
        for (std::int64_t pixel = 0; pixel < image.index.size(); ++pixel)
            QVERIFY(image.index[pixel] < 0 || int(rings.at(image.index[pixel])) == pixel / image.model.width);
    }

    void aTerrestrialScanIsItsOwnGrid()
    {
        const PointCloud scan = readPoints(publicFile("formats/e57/pump_row_column.e57"));
        const HostImage image = imageOf(scan);
        QCOMPARE(std::pair(image.model.height, image.model.width), std::pair(1074, 345));
        const Field &rows = *findField(scan.fields, "row_index"),
                    &columns = *findField(scan.fields, "column_index");
        for (std::int64_t i = 0; i < scan.size; ++i)
            QCOMPARE(image.index[std::int64_t((1073 - rows.at(i)) * 345 + columns.at(i))], i);
        QCOMPARE(differenceOf(image, imageOf(scan, {}, *makeCpuBackend())), "");
    }
};

const bool publicFormatsListed = addSuite<PublicFormatsTest>("public-formats", OnBoth | PublicData);

} // namespace rangeloom::test

#include "PublicFormatsTest.moc"
