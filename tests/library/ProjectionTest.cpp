// The projection on each backend, against known answers and a double-precision reference.
#include "gpu/projection/ReferenceProjector.h"
#include "pipeline/image/CloudProjector.h"
#include "tests/support/Fixtures.h"

#include <random>

namespace rangeloom::test {
namespace {

QPoint pixelOf(const HostImage& image, std::int64_t point) // (row, column)
{
    return {image.pixels[2 * point], image.pixels[2 * point + 1]};
}

float rangeAtPoint(const HostImage& image, std::int64_t point)
{
    return image.range[pixelOf(image, point).x() * image.model.width + pixelOf(image, point).y()];
}

// The documented formulas. Nothing for a point so near a border that float32 may round it either way.
std::optional<QPoint> referencePixel(const glm::dvec3& p, const SensorModel& model)
{
    constexpr double borderDeg = 1e-4, borderM = 1e-4;
    const double range = glm::length(p), rho = std::hypot(p.x, p.y);
    const double azimuthDeg = glm::degrees(std::atan2(p.y, p.x)),
                 elevationDeg = glm::degrees(std::asin(p.z / range));
    const double column = model.width * (1 - azimuthDeg / 180) / 2;
    double row = model.height * (model.fovUpDeg - elevationDeg) / (model.fovUpDeg - model.fovDownDeg);
    double fromBorderDeg =
        std::abs(row - std::round(row)) * (model.fovUpDeg - model.fovDownDeg) / model.height;
    if (!model.beams.empty()) {
        row = -0.5;
        fromBorderDeg = 90;
        for (int edge = 0; edge <= model.height; ++edge) {
            const Beam &above = model.beams[std::max(edge - 1, 0)],
                       &below = model.beams[std::min(edge, model.height - 1)];
            const double angle = edge == 0              ? model.fovUpDeg
                                 : edge == model.height ? model.fovDownDeg
                                                        : (above.elevationDeg + below.elevationDeg) / 2;
            const double edgeDeg = glm::degrees(
                std::atan(std::tan(glm::radians(angle)) + (above.offsetM + below.offsetM) / 2 / rho));
            row += elevationDeg < edgeDeg;
            fromBorderDeg = std::min(fromBorderDeg, std::abs(elevationDeg - edgeDeg));
        }
    }
    if (fromBorderDeg < borderDeg ||
        std::abs(column - std::round(column)) * 360 / model.width < borderDeg * range / rho ||
        std::abs(range - model.minRangeM) < borderM || std::abs(range - model.maxRangeM) < borderM)
        return std::nullopt;
    if (range <= model.minRangeM || range >= model.maxRangeM ||
        (model.outside == Outside::Drop && (row < 0 || row > model.height)))
        return QPoint(-1, -1);
    return QPoint(std::clamp(int(std::floor(row)), 0, model.height - 1), int(column));
}

} // namespace

class ProjectionTest : public QObject {
    Q_OBJECT
private slots:
    void knownPointsFallInTheirPixels()
    {
        const HostImage image =
            imageOf(cloudOf({{10, -0.01, 0}, {0.01, 10, 0}, {-0.01, -10, 0}, {10, 1, -1}}), kittiView());
        QCOMPARE(pixelOf(image, 0), QPoint(6, 512));
        QCOMPARE(pixelOf(image, 1), QPoint(6, 256));
        QCOMPARE(pixelOf(image, 2), QPoint(6, 768));
        QCOMPARE(pixelOf(image, 3), QPoint(19, 495));
    }

    void straightBehindIsTheFirstOrTheLastColumn()
    {
        const HostImage image =
            imageOf(cloudOf({{-10, 0.0, -1}, {-10, -0.0, -1}, {-10, 0.0, 0}, {-10, -0.0, 0}}), kittiView());
        for (int point = 0; point < 4; ++point)
            QCOMPARE(pixelOf(image, point).y(), point % 2 == 0 ? 0 : 1023);
    }

    void aPointAboveTheViewIsOutsideUnlessClamped()
    {
        ImageOptions options = kittiView();
        QVERIFY((imageOf(cloudOf({{10, 1, 10}}), options).counts == Counts{0, 0, 1, 0}));
        options.outside = Outside::Clamp;
        QCOMPARE(pixelOf(imageOf(cloudOf({{10, 1, 10}}), options), 0), QPoint(0, 495));
    }

    void pointsWithNoReturnAreInvalidFromAnyPose()
    {
        ImageOptions options = kittiView();
        const HostImage image =
            imageOf(cloudOf({{10, 0, 0}, {NAN, 0, 0}, {0, 0, 0}, {INFINITY, 1, 1}}), options);
        QVERIFY((image.counts == Counts{1, 0, 0, 3}));
        QCOMPARE(rangeAtPoint(image, 0), 10.f);
        options.pose = Pose::fromEuler({2, 0, 0}, {});
        QVERIFY((imageOf(cloudOf({{10, 0, 0}, {0, 0, 0}, {2, 0, 0}}), options).counts == Counts{1, 0, 0, 2}));
    }

    void aFlatOrEmptyCloudMakesAnImage()
    {
        PointList points = randomPoints(1, 5000);
        for (glm::dvec3& point : points)
            point.z = 0;
        const HostImage image = imageOf(cloudOf(points));
        QCOMPARE(image.counts.outside, 0);
        QVERIFY(image.model.fovUpDeg - image.model.fovDownDeg >= 1);
        QVERIFY(imageOf(cloudOf({})).counts == Counts());
    }

    void theNearestPointWinsAndTheHiddenOneKeepsItsPixel()
    {
        const HostImage image = imageOf(cloudOf({{5, 0, 0}, {10, 0, 0}}), kittiView());
        QVERIFY((image.counts == Counts{1, 1, 0, 0}));
        QCOMPARE(pixelOf(image, 0), pixelOf(image, 1));
        QCOMPARE(image.range[6 * 1024 + 512], 5.f);
        QCOMPARE(image.index[6 * 1024 + 512], 0);
        QCOMPARE(image.range[0], -1.f);
        QCOMPARE(image.index[0], -1);
    }

    void ofAMillionInOnePixelTheFirstOfTheNearestWins()
    {
        PointList points(1'000'000);
        for (size_t i = 0; i < points.size(); ++i)
            points[i] = {5 + i % 1000, 0, 0};
        std::shuffle(points.begin(), points.end(), std::mt19937(2));
        const HostImage image = imageOf(cloudOf(points), kittiView());
        QCOMPARE(image.index[6 * 1024 + 512],
                 std::find(points.begin(), points.end(), glm::dvec3(5, 0, 0)) - points.begin());
        QCOMPARE(image.counts.hidden, 999'999);
    }

    void aViewBelowTheHorizonSpansExactlyItsLimits()
    {
        const PointList points{pointToward(1, -4.99, 9), pointToward(1, -5.01, 9), pointToward(1, -19.99, 9),
                               pointToward(1, -20.01, 9)};
        const HostImage image = imageOf(cloudOf(points), {.height = 64, .fovUpDeg = -5, .fovDownDeg = -20});
        const std::array rows{-1, 0, 63, -1};
        for (int point = 0; point < 4; ++point)
            QCOMPARE(pixelOf(image, point).x(), rows[point]);
    }

    void thePolesFallInTheFirstAndLastRows()
    {
        const HostImage image =
            imageOf(cloudOf({{0, 0, 5}, {0, 0, -5}}), {.height = 64, .fovUpDeg = 90, .fovDownDeg = -90});
        QCOMPARE(pixelOf(image, 0).x(), 0);
        QCOMPARE(pixelOf(image, 1).x(), 63);
    }

    void rangeLimitsAreStrict()
    {
        const HostImage image =
            imageOf(cloudOf({{2, 0, 0}, {0, 50, 0}, {0, -49.999, 0}}), {.minRangeM = 2, .maxRangeM = 50});
        QVERIFY((image.counts == Counts{1, 0, 2, 0}));
    }

    void theViewpointPlacesTheSensor()
    {
        PointCloud cloud = cloudOf({{110, 0, 0}});
        cloud.viewpoint = Pose::fromEuler({100, 0, 0}, {});
        QCOMPARE(rangeAtPoint(imageOf(cloud), 0), 10.f);
    }

    void aUtmCloudKeepsItsMillimetres()
    {
        const HostImage image = imageOf(cloudOf({{0, 5000000.10, 0}, {0.1, 5000000.20, 0}}),
                                        {.pose = Pose::fromEuler({0, 4999990, 0}, {})});
        VERIFY_NEAR(rangeAtPoint(image, 0), 10.10, 1e-4);
        VERIFY_NEAR(rangeAtPoint(image, 1), std::hypot(10.20, 0.1), 1e-4);
    }

    void thePoseTurnsByRollThenPitchThenYaw()
    {
        // Rz(90) Rx(90) takes the sensor's x to y, its y to z and its z to x.
        const ImageOptions options{
            .height = 64, .fovUpDeg = 90, .fovDownDeg = -90, .pose = Pose::fromEuler({}, {90, 0, 90})};
        const Field xyz = imageOf(cloudOf({{3, 1, 2}}), options).xyz();
        const float* found =
            std::find_if(xyz.data<float>(), xyz.data<float>() + 3 * xyz.rows, [](float v) { return v == v; });
        QVERIFY(glm::distance(glm::vec3(found[0], found[1], found[2]), glm::vec3(1, 2, 3)) < 1e-6f);
    }

    void randomCloudsAgreeWithTheReference_data()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < 24; ++seed)
            QTest::addRow("seed %d", seed) << seed;
    }

    void randomCloudsAgreeWithTheReference()
    {
        QFETCH(int, seed);
        std::mt19937 random(seed);
        const auto between = [&](double low, double high) {
            return std::uniform_real_distribution(low, high)(random);
        };
        SensorModel model{int(between(1, 3000)), int(between(1, 200)), between(1, 60), between(-60, -1)};
        if (seed % 3 == 0) {
            std::vector<Beam> beams;
            for (double angle = between(5, 20); beams.size() < 40; angle -= between(0.3, 1.5))
                beams.push_back({angle, 0.2 - 0.002 * double(beams.size())});
            model.setBeams(beams);
        }
        model.minRangeM = 3;
        model.maxRangeM = seed % 2 ? between(20, 50) : INFINITY;
        model.outside = seed % 4 == 1 ? Outside::Clamp : Outside::Drop;
        const Pose pose = Pose::fromEuler({between(-5, 5), between(-5, 5), 1},
                                          {between(-20, 20), between(-20, 20), between(-180, 180)});
        PointList points = randomPoints(seed, int(between(20'000, 90'000)));
        std::sort(points.begin(), points.end(),
                  [](auto& a, auto& b) { return a.x < b.x; }); // so that blocks are culled
        const HostImage image = imageOf(cloudOf(points), {.sensor = model, .pose = pose});

        std::vector<double> least(model.pixels(), INFINITY);
        Counts counts;
        size_t excused = 0;
        for (std::int64_t i = 0; i < std::ssize(points); ++i) {
            const glm::dvec3 seen = glm::transpose(rotationOf(pose)) * (points[i] - positionOf(pose));
            const QPoint ours = pixelOf(image, i);
            excused += !referencePixel(seen, model);
            QCOMPARE(ours, referencePixel(seen, model).value_or(ours));
            if (ours.x() < 0) {
                ++counts.outside;
                continue;
            }
            double& held = least[ours.x() * model.width + ours.y()];
            ++(std::isinf(held) ? counts.kept : counts.hidden);
            held = std::min(held, glm::length(seen));
        }
        QVERIFY(excused < points.size() / 100);
        QCOMPARE(image.counts.text(), counts.text());
        for (int pixel = 0; pixel < model.pixels(); ++pixel) {
            VERIFY_NEAR(image.range[pixel], std::isinf(least[pixel]) ? -1 : least[pixel], 3e-5);
            if (image.index[pixel] >= 0)
                VERIFY_NEAR(glm::distance(points[image.index[pixel]], positionOf(pose)), least[pixel], 3e-5);
        }
    }

    void theTunedKernelGivesTheKeysOfThePlainThrustProjection()
    {
        const Pose pose = Pose::fromEuler({1.5, -0.7, 0.2}, {1, -2, 30});
        // The small image makes the GPU take the cube in rounds, and the range limit makes it skip blocks.
        const std::vector<SensorModel> models{
            {2048, 64, 3, -25}, {60, 30}, {900, 64, 3, -25, 2, 9, Outside::Clamp}};
        for (const Scene scene : {Scene::Cube, Scene::Street}) {
            CloudProjector projector(testBackend());
            projector.load(SceneSpec{scene, 300'001});
            for (const SensorModel& model : models) {
                projector.setView(ViewPlan{model, pose});
                const HostImage tuned = projector.image();
                ReferenceProjector reference(testBackend());
                reference.project(projector.cloud().device().cloud(), projector.projection());
                const SharedArray<Key> keys = reference.keys();
                QVERIFY(tuned.counts.kept > 100);
                for (std::int64_t pixel = 0; pixel < keys.size(); ++pixel)
                    QVERIFY(tuned.index[pixel] == indexOf(keys[pixel]) &&
                            tuned.range[pixel] == rangeOf(keys[pixel]));
            }
        }
    }

    void shuffledPointsGiveTheSameRanges()
    {
        PointList points = randomPoints(3, 200'000);
        const HostImage before = imageOf(cloudOf(points));
        std::shuffle(points.begin(), points.end(), std::mt19937(3));
        QVERIFY(sameBits(imageOf(cloudOf(points)).range, before.range));
        QCOMPARE(before.counts.outside, 0);
    }

    void thePinholeViewAgreesWithTheReference()
    {
        constexpr int width = 320, height = 200;
        constexpr double focalPx = 240;
        PointList points = randomPoints(4, 60'000);
        std::sort(points.begin(), points.end(), [](auto& a, auto& b) { return a.y < b.y; });
        const Pose camera = Pose::fromEuler({-3, 2, 4}, {0, 20, 70});
        CloudProjector projector(testBackend());
        projector.load(cloudOf(points));
        const HostImage view = pinholeImage(projector, pinholeProjection(camera, {}, width, height, focalPx));
        std::int64_t inView = 0;
        for (const glm::dvec3& point : points) {
            const glm::dvec3 p = glm::transpose(rotationOf(camera)) * (point - positionOf(camera));
            const glm::dvec2 at(width / 2.0 - focalPx * p.y / p.x, height / 2.0 - focalPx * p.z / p.x);
            if (p.x <= 0 || at.x < 0 || at.x >= width || at.y < 0 || at.y >= height)
                continue;
            ++inView;
            const float shown = view.range[int(at.y) * width + int(at.x)];
            const glm::dvec2 fromBorder = glm::abs(at - glm::round(at));
            QVERIFY(std::min(fromBorder.x, fromBorder.y) < 1e-3 ||
                    (shown > 0 && shown < glm::length(p) + 1e-4));
        }
        QVERIFY(inView > 5000);
        QCOMPARE(view.counts.kept + view.counts.hidden, inView);
    }

    void normalsFaceTheSensorAndStopAtDepthJumps()
    {
        PointList points; // a wall at x = 10, with a board at x = 5 before its left half
        for (int row = 0; row < 20; ++row) {
            for (int column = -20; column < 20; ++column) {
                const glm::dvec3 direction = pointToward(column + 0.5, 9.5 - row, 1);
                points.push_back(direction / direction.x * (column > 0 ? 5.0 : 10.0));
            }
        }
        const HostImage image =
            imageOf(cloudOf(points), {.width = 360, .height = 20, .fovUpDeg = 10, .fovDownDeg = -10});
        QCOMPARE(image.counts.kept, 800);
        for (std::int64_t pixel = 0; pixel < image.index.size(); ++pixel)
            QVERIFY(image.index[pixel] < 0 ? std::isnan(image.normals[3 * pixel])
                                           : std::abs(image.normals[3 * pixel] + 1) < 1e-4);
    }

    void theCubeIsUniformAndRepeatable()
    {
        const auto generate = [](std::uint64_t seed) {
            LoadedCloud cloud(testBackend());
            cloud.load({Scene::Cube, 80'000, seed}, {});
            return cloud.download(indicesWhere(cloud.size(), [](std::int64_t) { return true; }));
        };
        const PointCloud cube = generate(5);
        std::array<int, 8> octants{};
        for (std::int64_t i = 0; i < cube.size; ++i) {
            const glm::dvec3 p = cube.point(i);
            QVERIFY(glm::all(glm::lessThan(glm::abs(p), glm::dvec3(10))));
            ++octants[(p.x > 0) + 2 * (p.y > 0) + 4 * (p.z > 0)];
        }
        for (const int count : octants)
            VERIFY_NEAR(count, 10'000, 400);
        QVERIFY(sameBits(generate(5).axes[2], cube.axes[2]));
        QVERIFY(!sameBits(generate(6).axes[2], cube.axes[2]));
    }

    void aCloudTakesTwelveBytesAPointAndAFrameAllocatesNothing()
    {
        constexpr std::int64_t points = 8'000'000;
        const std::int64_t before = testBackend().allocatedBytes();
        CloudProjector projector(testBackend());
        projector.load(SceneSpec{Scene::Cube, points});
        QVERIFY(testBackend().allocatedBytes() - before < 12.05 * points);
        projector.setView(kittiView());
        const Counts first = projector.image().counts;
        const std::int64_t held = testBackend().allocatedBytes();
        QVERIFY(projector.image().counts == first);
        QCOMPARE(testBackend().allocatedBytes(), held);
    }
};

const bool projectionListed = addSuite<ProjectionTest>("projection", OnBoth);

} // namespace rangeloom::test

#include "ProjectionTest.moc"
