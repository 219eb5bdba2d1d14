// Projecting a caller's memory gives the image that the same points give as a Cloud on the CPU.
#include "tests/interface/Buffers.h"

#include <future>
#include <list>

namespace rangeloom::test {
namespace {

Pose somePose(int which)
{
    return Pose::fromEuler({0.3 * which, -0.7, 0.2}, {1, -2, 7.0 * which});
}

std::vector<SensorModel> someSensors()
{
    SensorModel beams = SensorModel::preset("vlp32c");
    beams.width = 301;
    beams.maxRangeM = 35;
    return {{333, 21, 10, -25}, beams};
}

RangeImage expectedOf(const std::vector<PaddedPoint>& points, const SensorModel& sensor, const Pose& pose)
{
    Buffer host(Memory::Host, points);
    return project(Cloud(withIntensities(host)), {.sensor = sensor, .pose = pose});
}

// Image `image` of the arrays, whose points come after `pointsBefore` others.
void verifyImage(Images& all, std::int64_t image, std::int64_t pointsBefore, const RangeImage& expected)
{
    const std::int64_t pixels = expected.sensor().pixels(), first = image * pixels;
    QCOMPARE(all.counts.values()[image].text(), expected.counts().text());
    QVERIFY(holdsAt(all.range.values(), first, expected.channel("range")));
    QVERIFY(holdsAt(all.index.values(), first, std::vector(expected.index(), expected.index() + pixels)));
    QVERIFY(holdsAt(all.normals.values(), 3 * first, expected.channel("normal")));
    QVERIFY(holdsAt(all.pixels.values(), 2 * pointsBefore, expected.pixels()));
    if (expected.counts().points() > 0)
        QVERIFY(holdsAt(all.intensity.values(), first, expected.channel("intensity")));
    const std::array axes{expected.channel("x"), expected.channel("y"), expected.channel("z")};
    std::vector<float> xyz(3 * pixels);
    for (size_t i = 0; i < xyz.size(); ++i)
        xyz[i] = axes[i % 3][i / 3];
    QVERIFY(holdsAt(all.xyz.values(), 3 * first, xyz, 2e-5));
}

} // namespace

class ViewsTest : public QObject {
    Q_OBJECT
private slots:
    void aKnownPointFallsInItsPixel()
    {
        const std::vector<float> kitti{10, 1, -1, 0.5f, 20, 2, -2, 0.25f}; // two points in one direction
        Projector projector(testContext(), {1024, 64, 3, -25});
        const RangeImage image =
            projector.project(PointsView::onHost(kitti.data(), 2, 16).withIntensity(&kitti[3]));
        QVERIFY((image.counts() == Counts{1, 1, 0, 0}));
        QCOMPARE(image.range()[19 * 1024 + 495], std::sqrt(102.f));
        QCOMPARE(image.channel("intensity")[19 * 1024 + 495], 0.5f);
    }

    void aBatchOfScansOfAnyLengthsFillsEveryArray()
    {
        // So many that their descriptions take more than one launch.
        std::vector<int> lengths{140'001, 0, 1, 1023, 1024, 1025};
        lengths.resize(30, 3000);
        for (const Memory memory : memoriesUnderTest()) {
            for (const SensorModel& sensor : someSensors()) {
                std::list<Buffer<PaddedPoint>> buffers;
                std::vector<PointsView> scans;
                std::vector<Pose> poses;
                std::int64_t points = 0;
                for (const int length : lengths) {
                    scans.push_back(
                        withIntensities(buffers.emplace_back(memory, paddedPoints(poses.size(), length))));
                    poses.push_back(somePose(int(poses.size())));
                    points += length;
                }
                Images images(memory, std::ssize(scans), sensor, points);
                Projector projector(testContext(), sensor);
                projector.projectBatch(scans, poses, images.view);
                std::int64_t before = 0;
                for (int i = 0; i < std::ssize(scans); before += lengths[i++])
                    verifyImage(images, i, before, expectedOf(paddedPoints(i, lengths[i]), sensor, poses[i]));
                QCOMPARE(images.pixels.values().back(), -7);
            }
        }
    }

    void aMapIsSeenFromEachPose()
    {
        const std::vector<PaddedPoint> points = paddedPoints(1, 200'003);
        const std::vector poses{somePose(0), somePose(5), somePose(20)};
        for (const Memory memory : memoriesUnderTest()) {
            for (const SensorModel& sensor : someSensors()) {
                const Context context = testContext();
                Buffer buffer(memory, points);
                const Map map(context, withIntensities(buffer));
                Images images(memory, 3, sensor, 3 * map.size());
                Projector projector(context, sensor);
                projector.project(map, poses, images.view);
                for (int i = 0; i < 3; ++i)
                    verifyImage(images, i, i * map.size(), expectedOf(points, sensor, poses[i]));
            }
        }
    }

    void anImageThatOwnsItsMemoryOutlivesItsPoints()
    {
        const SensorModel sensor = someSensors()[0];
        const RangeImage expected = expectedOf(paddedPoints(2, 150'000), sensor, somePose(1));
        for (const Memory memory : memoriesUnderTest()) {
            std::vector<RangeImage> images;
            {
                Buffer buffer(memory, paddedPoints(2, 150'000));
                Projector projector(testContext(), sensor);
                images.push_back(projector.project(withIntensities(buffer), somePose(1)));
                images.push_back(projector.project(Map(testContext(), withIntensities(buffer)), somePose(1)));
            }
            for (const RangeImage& image : images) {
                QVERIFY(image.counts() == expected.counts());
                for (const char* channel : {"range", "index", "y", "normal", "intensity"})
                    QVERIFY2(holdsAt(image.channel(channel), 0, expected.channel(channel)), channel);
                const Scratch folder;
                image.write(folder / "a.npz");
                QCOMPARE(unproject(folder / "a.npz").size(), expected.counts().kept);
            }
        }
    }

    void doublesKeepTheirMillimetresFarFromTheOrigin()
    {
        const Pose pose = Pose::fromEuler({612'345.678, 4'123'456.789, 55}, {});
        for (const Memory memory : memoriesUnderTest()) {
            Buffer buffer(memory, std::vector{positionOf(pose) + glm::dvec3(10.001, 0.01, 0)});
            Projector projector(testContext(), {1, 1});
            VERIFY_NEAR(projector.project(buffer.points(), pose).range()[0], 10.001, 1e-4);
            VERIFY_NEAR(projector.project(Map(testContext(), buffer.points()), pose).range()[0], 10.001,
                        1e-4);

            // One batch may mix precisions.
            Buffer floats(memory, std::vector{glm::vec3(3, 4, 0)});
            Images images(memory, 3, {1, 1}, 3);
            images.view.intensity = nullptr;
            projector.projectBatch({floats.points(), buffer.points(), floats.points()}, {{}, pose, {}},
                                   images.view);
            QVERIFY(holdsAt(images.range.values(), 0, {5.f, 10.001f, 5.f}, 1e-4));
        }
    }

    void piecesAccumulateToTheImageOfTheWhole()
    {
        const SensorModel sensor = someSensors()[0];
        const std::vector<PaddedPoint> points = paddedPoints(3, 300'000);
        const RangeImage expected = expectedOf(points, sensor, somePose(2));
        for (const Memory memory : memoriesUnderTest()) {
            Buffer first(memory, std::vector(points.begin(), points.begin() + 1001));
            Buffer rest(memory, std::vector(points.begin() + 1001, points.end()));
            Images images(memory, 1, sensor, 0);
            const ImagesView view{
                memory, 1,  sensor.height,     sensor.width, images.view.range, images.view.index, {}, {},
                {},     {}, images.view.counts};
            Accumulator accumulator(testContext(), sensor);
            accumulator.accumulate(rest.points());
            accumulator.clear();
            accumulator.accumulate(first.points(), somePose(2));
            accumulator.resolve(view);
            QCOMPARE(images.counts.values()[0].points(), 1001);
            accumulator.accumulate(rest.points(), somePose(2));
            accumulator.resolve(view);
            QCOMPARE(images.counts.values()[0].text(), expected.counts().text());
            QVERIFY(holdsAt(images.index.values(), 0,
                            std::vector(expected.index(), expected.index() + sensor.pixels())));
        }
    }

    void packedRecordsWithRingNumbersGiveTheImageOfTheirCloud()
    {
        // As in a Velodyne's PointCloud2: x, y, z, intensity, a 16-bit ring and a time, in 22 bytes.
        const Cloud scan = streetScan(0, {.rollDeg = 2, .lostEvery = 5});
        const std::vector<double> rings = scan.field("ring"), intensities = scan.field("intensity");
        std::string bytes;
        for (std::int64_t i = 0; i < scan.size(); ++i) {
            const Vec3 p = toFloat(scan.point(i));
            bytes += bytesOf(p.x, p.y, p.z, float(intensities[i]), std::uint16_t(rings[i]), 0.f);
        }
        const RangeImage expected = project(scan, {.rows = Rows::Beams});
        for (const Memory memory : memoriesUnderTest()) {
            Buffer buffer(memory, std::vector(bytes.begin(), bytes.end()));
            const auto* floats = reinterpret_cast<const float*>(buffer.data());
            PointsView plain = PointsView::onHost(floats, scan.size(), 22).withIntensity(floats + 3);
            plain.memory = memory;
            const PointsView ringed = plain.withRings(reinterpret_cast<const std::uint16_t*>(floats + 4));
            Projector projector(testContext(), expected.sensor());
            Images images(memory, 4, expected.sensor(), 4 * scan.size());
            projector.projectBatch({ringed, ringed, plain, ringed}, std::vector(4, expected.pose()),
                                   images.view);
            for (const int image : {0, 1, 3})
                verifyImage(images, image, image * scan.size(), expected);
            QVERIFY(projector.project(plain).counts().kept < projector.project(ringed).counts().kept);
            QVERIFY(holdsAt(projector.project(ringed, expected.pose()).channel("normal"), 0,
                            expected.channel("normal")));
            VERIFY_REFUSED(Projector(testContext(), SensorModel::preset("vlp16")).project(ringed),
                           "ring numbers");
        }
    }

    void aFieldInAnArrayOfItsOwnIsDenseAndAnUnknownRingIsOutside()
    {
        SensorModel sensor{.width = 1};
        sensor.setBeams({{1, 0, 7}, {-1, 0, 3}});
        for (const Memory memory : memoriesUnderTest()) {
            Buffer points(memory,
                          std::vector<std::array<double, 3>>{{5, 0, 0}, {6, 0, 0}, {4, 0, 0}, {3, 0, 0}});
            Buffer intensities(memory, std::vector{10.f, 20.f, 30.f, 40.f});
            Buffer rings(memory, std::vector{3, 7, 5, -1});
            const RangeImage image =
                Projector(testContext(), sensor)
                    .project(points.points().withIntensity(intensities.data()).withRings(rings.data()));
            QVERIFY((image.counts() == Counts{2, 0, 2, 0}));
            QVERIFY(image.channel("intensity") == std::vector({20.f, 10.f}));
        }
    }

    void aBatchFillsATensorOfChannels()
    {
        const SensorModel sensor = someSensors()[0];
        const std::int64_t plane = sensor.pixels();
        const std::array channels{"range", "x", "y", "z", "intensity"};
        for (const Memory memory : memoriesUnderTest()) {
            Buffer first(memory, paddedPoints(1, 9000)), second(memory, paddedPoints(2, 7000));
            Buffer tensor(memory, std::vector(plane * 2 * 6, 7.f)); // the sixth channel is the caller's
            ImagesView view{memory, 2, sensor.height, sensor.width};
            float* next = tensor.data();
            for (float** channel : {&view.range, &view.x, &view.y, &view.z, &view.intensity})
                *channel = std::exchange(next, next + plane);
            view.planeStride = 6 * plane;
            Projector(testContext(), sensor)
                .projectBatch({withIntensities(first), withIntensities(second)}, view);
            for (int image = 0; image < 2; ++image) {
                const RangeImage expected =
                    expectedOf(paddedPoints(1 + image, 9000 - 2000 * image), sensor, {});
                for (int c = 0; c < 5; ++c)
                    QVERIFY(holdsAt(tensor.values(), (6 * image + c) * plane, expected.channel(channels[c])));
                QVERIFY(holdsAt(tensor.values(), (6 * image + 5) * plane, std::vector(plane, 7.f)));
            }
        }
    }

    void threadsWithTheirOwnContextsShareACloud()
    {
        const Cloud scan = streetScan(0);
        const std::vector<float> expected = project(scan).channel("range");
        std::array<std::future<std::vector<float>>, 4> results;
        for (auto& result : results)
            result = std::async(std::launch::async,
                                [&] { return project(scan, {}, testContext()).channel("range"); });
        for (auto& result : results)
            QVERIFY(result.get() == expected);
    }

    void aWrongViewIsAnErrorAndNotACrash()
    {
        const std::vector<float> xyz(12, 1.f);
        std::vector<float> pixels(8);
        Projector projector(testContext(), {4, 2});
        VERIFY_REFUSED(projector.project(PointsView::onHost(xyz.data(), 3, 4)), "a stride is in bytes");
        VERIFY_REFUSED(projector.project(PointsView::onHost(xyz.data(), -1)), "not -1");
        VERIFY_REFUSED(projector.project(PointsView::onHost(static_cast<const float*>(nullptr), 3)),
                       "null pointer");
        VERIFY_REFUSED(projector.project(PointsView::onDevice(xyz.data(), 3)), "memory");
        const PointsView points = PointsView::onHost(xyz.data(), 4);
        VERIFY_REFUSED(projector.project(points, {}, ImagesView::onHost(1, 4, 2)), "the view has room for");
        VERIFY_REFUSED(projector.projectBatch({points, points}, ImagesView::onHost(1, 2, 4)),
                       "the view has room for");
        ImagesView view = ImagesView::onHost(1, 2, 4);
        view.intensity = pixels.data();
        VERIFY_REFUSED(projector.project(points, {}, view), "withIntensity");
        VERIFY_REFUSED(Projector(testContext(), {0, 2}), "past the limits");
        const Pose diverged = Pose::fromEuler({NAN, 0, 0}, {});
        VERIFY_REFUSED(projector.project(points, diverged), "the position");
        VERIFY_REFUSED(projector.project(Map(testContext(), points), diverged), "the position");
        VERIFY_REFUSED(
            Accumulator(testContext(), {4, 2}).accumulate(points, {{{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}}}),
            "not a rotation");
        QCOMPARE(projector.project(points).counts().hidden, 3);
    }
};

const bool viewsListed = addSuite<ViewsTest>("views", OnBoth);

} // namespace rangeloom::test

#include "ViewsTest.moc"
