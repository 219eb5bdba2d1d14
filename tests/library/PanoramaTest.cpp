// A survey scanner's grid as the image.
#include "tests/support/Fixtures.h"

namespace rangeloom::test {

class PanoramaTest : public QObject {
    Q_OBJECT

    static constexpr int rows = 300;

    // Column after column, clockwise from 10°, and from the top down. Each point misses its place by up to
    // 0.8 steps.
    static PointCloud station(int columns, double stepDeg, const Pose& tilt = {})
    {
        PointList points;
        std::vector<std::uint16_t> rowOf, columnOf;
        for (int i = 0; i < rows * columns; ++i) {
            rowOf.push_back(i % rows), columnOf.push_back(i / rows);
            const double miss = 0.8 * std::sin(i);
            points.push_back(tilt * pointToward(10 - stepDeg * (columnOf[i] + miss),
                                                30 - 0.2 * (rowOf[i] + miss), 5 + i % 7));
        }
        return cloudOf(points, {fieldOf("row_index", rowOf), fieldOf("column_index", columnOf)});
    }

private slots:
    void eachPointTakesThePixelOfItsIndices()
    {
        PointCloud scan = station(50, 0.5);
        for (int turn = 0; turn < 2; ++turn) {
            const HostImage image = imageOf(scan);
            QCOMPARE(std::pair(image.model.height, image.model.width), std::pair(rows, 50));
            VERIFY_NEAR(image.model.fovUpDeg, 30.1, 0.01);
            VERIFY_NEAR(image.model.fovLeftDeg, 10.25, 0.01);
            for (std::int64_t i = 0; i < scan.size; ++i)
                QCOMPARE(image.index[i % rows * 50 + i / rows], i);
            QCOMPARE(differenceOf(image, imageOf(scan, {}, *makeCpuBackend())), "");
            std::swap(scan.fields[0].name, scan.fields[1].name);
        }
    }

    void columnsBeyondATurnLieOverTheFirst()
    {
        const HostImage image = imageOf(station(93, 4));
        QCOMPARE(image.model.width, 90);
        QCOMPARE(std::pair(image.counts.kept, image.counts.hidden),
                 (std::pair<std::int64_t, std::int64_t>(90 * rows, 3 * rows)));
    }

    void aTiltedGridKeepsItsStepsAndItsPointsTheirDirections()
    {
        const PointCloud scan = station(720, 0.5, Pose::fromEuler({}, {2, 0, 0}));
        const HostImage image = imageOf(scan);
        QCOMPARE(std::pair(image.model.width, image.counts.outside), (std::pair<int, std::int64_t>(720, 0)));
        VERIFY_NEAR((image.model.fovUpDeg - image.model.fovDownDeg) / image.model.height, 0.2, 0.002);
        PointCloud bare = scan;
        bare.fields.clear();
        QVERIFY(sameBits(image.index, imageOf(bare, {.sensor = image.model}).index));
    }

    void anotherPlaceOrSizeGivesTheUsualImage()
    {
        const PointCloud scan = station(50, 0.5);
        PointCloud bare = scan;
        bare.fields.clear();
        for (const ImageOptions& options :
             {ImageOptions{.width = 512}, ImageOptions{.pose = Pose{.position = {1, 0, 0}}}})
            QVERIFY(sameBits(imageOf(scan, options).index, imageOf(bare, options).index));
    }
};

const bool panoramaListed = addSuite<PanoramaTest>("panorama", OnBoth);

} // namespace rangeloom::test

#include "PanoramaTest.moc"
