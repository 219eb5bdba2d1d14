// Point files as users have them, and as they should be refused.
#include "io/clouds/CloudFile.h"
#include "pipeline/scans/SimulatedDrive.h"
#include "tests/support/Fixtures.h"

#include <liblzf/lzf.h>

#include <random>

namespace rangeloom::test {
namespace {

std::string pcdOf(const std::string& fields, std::int64_t points, const std::string& encoding,
                  const std::string& data)
{
    return fmt::format("VERSION 0.7\n{}\nWIDTH {}\nHEIGHT 1\nPOINTS {}\nDATA {}\n{}", fields, points, points,
                       encoding, data);
}

constexpr const char* plainFields = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F";

std::string compressed(const std::string& data)
{
    std::string packed(2 * data.size() + 16, 0);
    packed.resize(lzf_compress(data.data(), data.size(), packed.data(), packed.size()));
    return bytesOf(std::uint32_t(packed.size()), std::uint32_t(data.size())) + packed;
}

// "x float32 1 2; y ..."
QString summaryOf(const Table& table)
{
    std::vector<std::string> columns;
    for (const Field& field : table.fields) {
        std::string& column = columns.emplace_back(field.name + " " + field.type.name());
        for (std::int64_t i = 0; i < field.rows * field.count; ++i)
            column += fmt::format(" {}", field.at(i / field.count, int(i % field.count)));
    }
    return QString::fromStdString(joined(columns, "; "));
}

} // namespace

class ReadingTest : public QObject {
    Q_OBJECT

    Scratch m_folder;
    QString read(const char* name, const std::string& bytes)
    {
        return summaryOf(readTable(m_folder.write(name, bytes)));
    }

private slots:
    void threePcdEncodingsGiveTheSameFields()
    {
        const std::string fields =
            "FIELDS ring z t y x kind\nSIZE 2 4 4 4 4 1\nTYPE U F U F F U\nCOUNT 1 1 1 1 1 1";
        const QString expected = "ring uint16 7 65535; z float32 3 6; t uint32 4000000000 1; y float32 2 5; "
                                 "x float32 1.5 4; kind uint8 200 0";
        using U1 = std::uint8_t;
        using U2 = std::uint16_t;
        QCOMPARE(read("a.pcd", pcdOf(fields, 2, "ascii", "7 3 4000000000 2 1.5 200\n65535 6 1 5 4 0\n")),
                 expected);
        QCOMPARE(read("a.pcd", pcdOf(fields, 2, "binary",
                                     bytesOf(U2(7), 3.f, 4000000000U, 2.f, 1.5f, U1(200), U2(65535), 6.f, 1U,
                                             5.f, 4.f, U1(0)) +
                                         "trailing")),
                 expected);
        QCOMPARE(read("a.pcd", pcdOf(fields, 2, "binary_compressed",
                                     compressed(bytesOf(U2(7), U2(65535), 3.f, 6.f, 4000000000U, 1U, 2.f, 5.f,
                                                        1.5f, 4.f, U1(200), U1(0))))),
                 expected);
    }

    void paddingIsLeftOut()
    {
        const std::string fields =
            "FIELDS x y z _ intensity _ _\nSIZE 4 4 4 1 4 1 1\nTYPE F F F U F U U\nCOUNT 1 1 1 4 1 0 4";
        const QString expected = "x float32 1; y float32 2; z float32 3; intensity float32 9";
        QCOMPARE(read("a.pcd", pcdOf(fields, 1, "binary", bytesOf(1.f, 2.f, 3.f, -1, 9.f, -1))), expected);
        QCOMPARE(
            read("a.pcd", pcdOf(fields, 1, "binary_compressed", compressed(bytesOf(1.f, 2.f, 3.f, 9.f)))),
            expected);
    }

    void upperCaseDoublesKeepTheirMillimetres()
    {
        const PointCloud cloud =
            readPoints(m_folder.write("a.pcd", pcdOf("FIELDS X Y Z\nSIZE 8 8 8\nTYPE F F F", 1, "binary",
                                                     bytesOf(500000.123, 5000000.456, 7.0))));
        QVERIFY(glm::distance(cloud.point(0), {500000.123, 5000000.456, 7}) < 1e-4);
    }

    void theViewpointIsTranslationThenQuaternion()
    {
        const Table table = readTable(m_folder.write(
            "a.pcd", pcdOf(std::string(plainFields) + "\nVIEWPOINT 1 2 3 0.70710678 0 0 0.70710678", 1,
                           "ascii", "1 2 3")));
        QVERIFY(glm::distance(table.viewpoint.value() * glm::dvec3(1, 0, 0), {1, 3, 3}) < 1e-6);
    }

    void textAsUsersSaveItReadsTheSame_data()
    {
        QTest::addColumn<QString>("text");
        const QString clean = QString::fromStdString(pcdOf(plainFields, 2, "ascii", "1.5 2 3\n4 5 -6\n"));
        QTest::newRow("clean") << clean;
        QTest::newRow("CRLF") << QString(clean).replace("\n", "\r\n");
        QTest::newRow("tabs") << QString(clean).replace(" ", "\t");
        QTest::newRow("blank lines") << "\n" + QString(clean).replace("\n", "\n \n");
        QTest::newRow("lower case") << clean.toLower();
        QTest::newRow("byte-order mark") << QChar(0xFEFF) + clean;
        QTest::newRow("plus") << QString(clean).replace("1.5", "+1.5e+0");
        QTest::newRow("commas") << QString(clean).replace("1.5 2 3", "1.5,2,3").replace("4 5 -6", "4, 5, -6");
        QTest::newRow("no last line end") << clean.trimmed();
    }

    void textAsUsersSaveItReadsTheSame()
    {
        QFETCH(QString, text);
        QCOMPARE(read("Straße 点.PCD", text.toStdString()), "x float32 1.5 4; y float32 2 5; z float32 3 -6");
    }

    void aBadRowIsRefusedWithItsLine()
    {
        const auto withRow = [&](const char* row) {
            read("a.pcd", pcdOf(plainFields, 2, "ascii", std::string("1 2 3\n\n") + row));
        };
        VERIFY_REFUSED(withRow("4 5\n"), "a.pcd: line 11: it has 2 values");
        VERIFY_REFUSED(withRow("4 5 6 7\n"), "line 11: it has 4 values");
        VERIFY_REFUSED(withRow("4 five 6\n"), "line 11: 'five' is not");
        VERIFY_REFUSED(withRow("4,5 5,5 6,5\n"), "line 11: it has decimal commas");
        VERIFY_REFUSED(withRow("4 5 6\n7 8 9\n"), "line 12: there are more rows");
        VERIFY_REFUSED(withRow(""), "promises 2 points, and it holds 1");
    }

    void aFileWithoutCoordinatesListsItsFields()
    {
        VERIFY_REFUSED(read("a.pcd", pcdOf("FIELDS u v\nSIZE 4 4\nTYPE F F", 1, "ascii", "1 2")),
                       "its fields are: u, v");
        QCOMPARE(readPoints(m_folder.write("a.pcd", pcdOf(plainFields, 0, "binary_compressed", ""))).size, 0);
    }

    void otherFormatsAreNamed()
    {
        VERIFY_REFUSED(read("a.ply", "LASF0000"), "LAS");
        VERIFY_REFUSED(read("a.pcd", "ASTM-E57000"), "E57");
        VERIFY_REFUSED(read("a.bin", "#ROSBAG V2.0\n"), "ROS bag");
    }

    void threePlyEncodingsGiveTheVerticesAlone()
    {
        const auto ply = [](const char* format, const std::string& data) {
            return fmt::format(
                "ply\nformat {} 1.0\ncomment c\nelement face 1\nproperty list uchar uchar corners\nelement "
                "vertex 1\n"
                "property float x\nproperty float32 y\nproperty short z\nproperty bool flag\nend_header\n{}",
                format, data);
        };
        const QString expected = "x float32 1; y float32 -2; z int16 258; flag uint8 1";
        QCOMPARE(read("a.ply", ply("ascii", "2 5 6\n1 -2 258 1\n")), expected);
        QCOMPARE(read("a.ply", ply("binary_little_endian", {"\2\5\6\0\0\x80\x3f\0\0\0\xc0\2\1\1", 14})),
                 expected);
        QCOMPARE(read("a.ply", ply("binary_big_endian", {"\2\5\6\x3f\x80\0\0\xc0\0\0\0\1\2\1", 14})),
                 expected);
    }

    void listsAmongAPlysVerticesAreLeftOut()
    {
        const auto ply = [](const char* format, const std::string& data) {
            return fmt::format(
                "ply\nformat {} 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
                "property list uint float hist\nend_header\n{}",
                format, data);
        };
        for (const std::string& file :
             {ply("ascii", "1 2 3 2 7 8\r\n\n4 5 6 0"),
              ply("binary_little_endian", bytesOf(1.f, 2.f, 3.f, 2, 7.f, 8.f, 4.f, 5.f, 6.f, 0))}) {
            const Cloud cloud = readCloud(m_folder.write("a.ply", file));
            QVERIFY(cloud.point(0) == Vector3(1, 2, 3) && cloud.point(1) == Vector3(4, 5, 6));
            QCOMPARE(joined(cloud.notes()), "left out the vertices' lists: 'hist'");
        }
        VERIFY_REFUSED(read("a.ply", ply("ascii", "1 2 3 2 7 8\n4 5 6 2 9\n")),
                       "line 10: it has fewer values");
        VERIFY_REFUSED(
            read("a.ply", ply("binary_little_endian", bytesOf(1.f, 2.f, 3.f, 0, 4.f, 5.f, 6.f, 9))),
            "cut short");
    }

    void labelsAreFoundBesideTheScans()
    {
        const Path scan = m_folder.write("drive/velodyne/0.bin", bytesOf(1.f, 2.f, 3.f, 0.f));
        m_folder.write("drive/labels/0.label", bytesOf(7U << 16 | 252U));
        QVERIFY(summaryOf(readPoints(scan).toTable()).endsWith("label uint16 252; instance uint16 7"));
        VERIFY_REFUSED(readCloud(scan, {.labels = m_folder.write("other.label", bytesOf(1, 2))}),
                       "it has 8 bytes, but 1 points need 4");
    }

    void aPlyLosesNoBitOfATimeOrAColour()
    {
        writeCloudFile(m_folder / "w.ply",
                       cloudOf({{4000000.5, 2, 3}}, {fieldOf<std::uint64_t>("t", {(5ULL << 32) + 7}),
                                                     fieldOf<std::uint32_t>("rgba", {0x04010203})})
                           .toTable());
        QCOMPARE(summaryOf(readTable(m_folder / "w.ply")),
                 "x float32 4000000.5; y float32 2; z float32 3; t_low uint32 7; t_high uint32 5; red uint8 "
                 "1; green uint8 2; blue uint8 3; alpha uint8 4");
    }

    void whatIsWrittenReadsBack()
    {
        const std::vector<Scalar> types{{'F', 4}, {'F', 8}, {'U', 1}, {'I', 1},
                                        {'U', 2}, {'I', 2}, {'U', 4}, {'I', 4}};
        for (unsigned seed = 0; seed < 20; ++seed) {
            std::mt19937 random(seed);
            Table table = cloudOf(randomPoints(seed, int(random() % 300))).toTable();
            for (int i = 0; i < 4; ++i) {
                const Field& field = table.fields.emplace_back(
                    Field{fmt::format("f{}", i), types[random() % types.size()]}.withRows(table.rows));
                std::generate_n(field.data<std::uint8_t>(), field.bytes(),
                                [&] { return std::uint8_t(random()); });
            }
            std::shuffle(table.fields.begin(), table.fields.end(), random);
            for (const char* name : {"w.pcd", "w.ply"}) {
                writeCloudFile(m_folder / name, table);
                QCOMPARE(summaryOf(readTable(m_folder / name)), summaryOf(table));
            }
        }
    }
};

const bool readingListed = addSuite<ReadingTest>("reading");

} // namespace rangeloom::test

#include "ReadingTest.moc"
