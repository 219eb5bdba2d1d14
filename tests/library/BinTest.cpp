// A bare .bin is read as the points that it holds, or refused with advice that works.
#include "io/clouds/CloudFile.h"
#include "pipeline/scans/SimulatedDrive.h"
#include "tests/support/Fixtures.h"

namespace rangeloom::test {

class BinTest : public QObject {
    Q_OBJECT

    static constexpr int points = 100'800; // every layout's size divides by every other's
    const PointCloud m_scan = simulateDrive({.scans = 1}).read(0);
    Scratch m_folder;

    Path binOf(const std::function<std::string(glm::vec3 point, float intensity, int index)>& record) const
    {
        std::string bytes;
        for (int i = 0; i < points; ++i)
            bytes += record(m_scan.point(i), float(m_scan.fields[0].at(i)), i);
        return m_folder.write("scan.bin", bytes);
    }

private slots:
    void theLayoutIsToldFromTheContents()
    {
        for (int floats = 3; floats <= 7; ++floats) {
            const Path path = binOf([&](glm::vec3 p, float intensity, int i) {
                return bytesOf(p.x, p.y, p.z, intensity, std::floor(float(i) / 1920), 1e-6f * float(i), -40.f)
                    .substr(0, size_t(4) * floats);
            });
            const Table table = readTable(path);
            QCOMPARE(table.rows, points);
            QCOMPARE(findField(table.fields, "ring") != nullptr, floats == 5);
            std::filesystem::resize_file(path, 4 * floats * points - 7);
            const std::string refusal = errorOf([&] { readTable(path); });
            QVERIFY2(refusal.ends_with("it may be cut short") &&
                         refusal.find("binFloats") == std::string::npos,
                     refusal.c_str());
        }
    }

    void directionsAfterThePointsAreNotMorePoints()
    {
        const Table table = readTable(binOf([](glm::vec3 p, float, int) {
            const glm::vec3 d = glm::normalize(p);
            return bytesOf(p.x, p.y, p.z, d.x, d.y, d.z);
        }));
        QCOMPARE(table.rows, points);
        QVERIFY(!findField(table.fields, "intensity"));
    }

    void float64IsRead()
    {
        for (const double shiftM : {0.0, 612'345.678}) { // widened from float32, and with all its digits
            for (const size_t values : {3, 4}) {
                const Path path = binOf([&](glm::vec3 p, float intensity, int) {
                    return bytesOf(p.x + shiftM, double(p.y), double(p.z), double(intensity))
                        .substr(0, 8 * values);
                });
                for (const ReadOptions& options : {ReadOptions(), ReadOptions{.binFloats = int(values)}}) {
                    const Table table = readTable(path, options);
                    QCOMPARE(table.rows, points);
                    QCOMPARE(table.fields[0].at(5), m_scan.point(5).x + shiftM);
                }
            }
        }
    }

    void otherRecordsAreRefusedWithoutTheOptionThatCannotHelp()
    {
        const auto packed = [](glm::vec3 p, float, int i) {
            const auto steps = [](float m) { return std::uint16_t((m + 100) / 0.005f); };
            return bytesOf(steps(p.x), steps(p.y), steps(p.z), std::uint8_t(i % 200), std::uint8_t(i % 32));
        };
        const auto mixed = [](glm::vec3 p, float intensity, int i) {
            return bytesOf(p.x, p.y, p.z, intensity, 0.5f, i, std::uint8_t(i % 64), 1.f);
        };
        for (const std::string& refusal :
             {errorOf([&] { readTable(binOf(packed)); }), errorOf([&] { readTable(binOf(mixed)); })})
            QVERIFY2(refusal.find("astype('<f4').tofile") != std::string::npos &&
                         refusal.find("binFloats") == std::string::npos,
                     refusal.c_str());
        VERIFY_REFUSED(readTable(binOf(mixed)), "records of 29 bytes");
    }

    void aLongRecordIsReadOnceItIsConfirmed()
    {
        const Path path = binOf([](glm::vec3 p, float intensity, int) {
            return bytesOf(p.x, p.y, p.z, 1.f, intensity, 0.f, 0.f, 0.f);
        });
        VERIFY_REFUSED(readTable(path), "ReadOptions::binFloats 8 reads it");
        QCOMPARE(readTable(path, {.binFloats = 8}).rows, points);
    }

    void emptySecondReturnsAreNotTakenForValues()
    {
        const Path path =
            binOf([](glm::vec3 p, float, int) { return bytesOf(p.x, p.y, p.z, 0.f, 0.f, 0.f); });
        VERIFY_REFUSED(readTable(path), "or 3 with every second point empty");
    }

    void anUnclearFileNamesTheLayoutsThatFit()
    {
        const Path path = m_folder.write("few.bin", bytesOf(1.f, 2.f, 3.f, 4.f, 5.f, 6.f));
        VERIFY_REFUSED(readTable(path), "3 or 6 floats a point; ReadOptions::binFloats settles it");
        QCOMPARE(readTable(path, {.binFloats = 3}).rows, 2);
        VERIFY_REFUSED(
            readTable(m_folder.write("few.bin", contentsOf(path) + contentsOf(path)), {.binFloats = 5}),
            "3, 4, 6 or 12 would fit");
    }
};

const bool binListed = addSuite<BinTest>("bin");

} // namespace rangeloom::test

#include "BinTest.moc"
