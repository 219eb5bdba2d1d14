// A cloud that is no sweep gets a solid, upright picture of what it covers.
#include "core/Unprojector.h"
#include "tests/support/Sweeps.h"

namespace rangeloom::test {

class PicturesTest : public QObject {
    Q_OBJECT

    static void verifySolid(const HostImage& image)
    {
        QVERIFY2(
            filledShare(image) >= 0.2 && keptShare(image) >= 0.25 && image.counts.outside == 0,
            fmt::format("{}x{}: {}", image.model.height, image.model.width, image.counts.text()).c_str());
    }

    static PointList roomPoints(int count)
    {
        PointList points = randomPoints(1, count, 1);
        for (glm::dvec3& p : points) {
            p.z *= 4; // from a cube
            p *= glm::dvec3(5, 4, 1.5) / std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)});
        }
        return points;
    }

private slots:
    void aSparseRoomIsSolid()
    {
        for (const int count : {500, 20'000, 200'000})
            verifySolid(imageOf(cloudOf(roomPoints(count))));
    }

    void aDenseMapKeeps2048Columns() { QCOMPARE(imageOf(cloudOf(roomPoints(1'500'000))).model.width, 2048); }

    void aFewWildPointsDoNotEmptyThePicture()
    {
        PointList points;
        for (int i = 0; i < 20'000; ++i) { // all but one in fifty lie in a sixth of the view
            const std::uint64_t bits = hashBits(i);
            points.push_back(
                pointToward(360 * uniform(bits), (i % 50 == 0 ? 24 : 4) * (uniform(bits, 1) - 0.5), 10));
        }
        verifySolid(imageOf(cloudOf(points)));
    }

    void aDistantObjectFillsItsPicture()
    {
        for (const double xM : {70.0, -70.0}) { // the second lies across the seam
            PointList points = randomPoints(3, 5000, 2);
            for (glm::dvec3& p : points)
                p.x += xM;
            const HostImage image = imageOf(cloudOf(points));
            verifySolid(image);
            VERIFY_NEAR(image.model.spanDeg(), 2 * glm::degrees(std::atan(2.0 / 68)), 0.1);
            QVERIFY(imageOf(cloudOf(points), {.width = 512}).model.isFullTurn());
        }
    }

    void loneStraysAreLeftOutWhereTheyWouldEmptyThePicture()
    {
        PointList points = randomPoints(3, 20'000, 2);
        for (glm::dvec3& p : points)
            p.x += 20;
        points.insert(points.end(), {{-5, 1, 4}, {0, 7, -3}});
        const RangeImage image = project(Cloud(cloudOf(points)));
        QVERIFY(image.counts().outside == 2 && image.counts().kept > 5000 &&
                5 * image.counts().kept > image.sensor().pixels());
        QVERIFY(joined(image.notes()).starts_with("a few points lie so far from the rest"));
        QCOMPARE(imageOf(cloudOf(points), {.width = 512}).counts.outside, 0);
        VERIFY_NEAR(imageOf(cloudOf({points.begin(), points.end() - 2}), {.width = 50, .fovLeftDeg = 0})
                        .model.fovRightDeg,
                    -6.3, 0.1);
    }

    void aDepthCamerasCloudIsUpright()
    {
        for (const double sign : {1.0, -1.0}) { // z forward and y down, or z backward and y up
            PointList points;
            for (int row = 0; row < 48; ++row) {
                for (int column = 0; column < 64; ++column)
                    points.emplace_back((column - 31.5) / 30, sign * (row - 23.5) / 30, sign * 2);
            }
            PointCloud cloud = cloudOf(points);
            cloud.gridWidth = 64;
            const HostImage image = imageOf(cloud);
            QVERIFY(filledShare(image) > 0.8 && keptShare(image) > 0.6 && image.counts.outside == 0);
            const std::int32_t *first = &image.pixels[0], *last = &image.pixels[2 * (cloud.size - 1)];
            QVERIFY(first[0] < 5 && first[1] == 0 && last[0] > image.model.height - 5 &&
                    last[1] == image.model.width - 1);
            QVERIFY(imageOf(cloud, {.sensor = image.model}).counts == image.counts);
            QVERIFY(imageOf(cloud, {.fovUpDeg = 90, .fovDownDeg = -90}).pose == Pose());
            QCOMPARE(imageOf(cloud, {.sensor = imageOf(cloud, {.width = 640}).model}).counts.outside, 0);
            points.emplace_back(2, 0, 0.5 * sign);
            QVERIFY(imageOf(cloudOf(points)).pose == image.pose);
        }
    }

    void theSideEdgesAreAzimuthsWithLeftPositive()
    {
        const PointCloud cloud = cloudOf(
            {pointToward(25, 0, 5), pointToward(-5, 0, 5), pointToward(175, 0, 5), pointToward(-165, 0, 5)});
        const auto columnsBetween = [&](double leftDeg, double rightDeg) {
            const HostImage image =
                imageOf(cloud, {.width = 4, .height = 1, .fovLeftDeg = leftDeg, .fovRightDeg = rightDeg});
            return QList{image.pixels[1], image.pixels[3], image.pixels[5], image.pixels[7]};
        };
        QCOMPARE(columnsBetween(30, -10), QList({0, 3, -1, -1}));
        QCOMPARE(columnsBetween(-160, 160), QList({-1, -1, 2, 0}));
        QCOMPARE(columnsBetween(200, 160), QList({-1, -1, 2, 0}));
        QCOMPARE(columnsBetween(360, 0), QList({3, 0, 2, 1}));
        VERIFY_REFUSED(columnsBetween(10, 10), "must differ");
        const glm::dvec3 back =
            Unprojector({.width = 4, .height = 1, .fovLeftDeg = -160, .fovRightDeg = 160}).point(0, 2, 5);
        VERIFY_NEAR(glm::distance(back, pointToward(175, 0, 5)), 0, 1e-9);
    }

    void aPresetCutToEdgesKeepsTheAngleOfItsColumns()
    {
        QCOMPARE(
            imageOf(cloudOf(roomPoints(9)),
                    {.sensor = SensorModel::preset("semantickitti"), .fovLeftDeg = 45, .fovRightDeg = -45})
                .model.width,
            512);
    }

    void aDataSetsColumnsCoverEveryScan()
    {
        const Scratch folder;
        for (int scan = 0; scan < 20; ++scan) {
            PointList points = randomPoints(scan, 2000, 2);
            for (glm::dvec3& p : points)
                p += pointToward(scan == 13 ? 60 : 0, 0, 20);
            folder.writeCloud(fmt::format("in/{:02}.pcd", scan), cloudOf(points));
        }
        const DatasetSummary summary = exportDataset(openScans(folder / "in"), folder / "out");
        QCOMPARE(summary.counts.outside, 0);
        QVERIFY(summary.sensor.spanDeg() < 90);
    }
};

const bool picturesListed = addSuite<PicturesTest>("pictures", OnBoth);

} // namespace rangeloom::test

#include "PicturesTest.moc"
