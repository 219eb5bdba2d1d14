// A projection through the spatial index is the plain projection, in every bit.
#include "core/RadixSort.h"
#include "gpu/index/Footprint.h"
#include "gpu/index/SpaceCurve.h"
#include "tests/support/SeededViews.h"

#include <numeric>

namespace rangeloom::test {
namespace {

// One cloud in its file's order, and indexed.
struct PlainAndIndexed {
    explicit PlainAndIndexed(const PointCloud& cloud)
    {
        plain.load(cloud);
        indexed.load(cloud);
        indexed.buildIndex();
    }

    std::string difference(const ViewPlan& view, const ImageParts& parts = {})
    {
        plain.setView(view);
        indexed.setView(view);
        return differenceOf(indexed.image(parts), plain.image(parts));
    }

    CloudProjector plain{testBackend()}, indexed{testBackend()};
};

// Whether a footprint tells the truth of one of its box's points.
template <ProjectionKind Kind>
bool holdsPoint(const Footprint& covered, const Projection& view, Vec3 point)
{
    const Hit hit = hitAt(view, Kind == ProjectionKind::Pinhole ? placeOf<Kind>(view, point, 0)
                                                                : placeAny(view, point, 0));
    if (covered.reach != Reach::Inside)
        return covered.reach == Reach::Unknown || hit.pixel == outsidePixel;
    const int row = hit.pixel / view.width, column = hit.pixel % view.width;
    const bool inColumns = covered.left > covered.right ? column >= covered.left || column <= covered.right
                                                        : column >= covered.left && column <= covered.right;
    return hit.pixel >= 0 && row >= covered.top && row <= covered.bottom && inColumns &&
           bitCast<std::uint32_t>(hit.squaredRange) >= covered.depth;
}

// Returns how many of the boxes had a footprint that said anything, or -1 if one was wrong.
template <ProjectionKind Kind>
int tryBoxes(const Projection& view, SeededViews& seeded)
{
    int decided = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const glm::dvec3 centre = glm::round(seeded.within(12) * 2.0) / 2.0 +
                                  (seeded.oneIn(2) ? seeded.within(1) : glm::dvec3(0.0));
        const glm::dvec3 size = glm::abs(seeded.within(std::pow(10, seeded.between(-7, 0.7))));
        const BlockBox box{toFloat(seeded.oneIn(2) ? centre : centre - size), toFloat(centre + size), 0};
        const Footprint covered = footprintOf<Kind>(box, view.frame, view);
        decided += covered.reach != Reach::Unknown;
        const auto along = [&](float low, float high) {
            return seeded.oneIn(3)   ? low
                   : seeded.oneIn(2) ? high
                                     : std::clamp(float(seeded.between(low, high)), low, high);
        };
        for (int k = 0; k < 20; ++k) {
            if (!holdsPoint<Kind>(covered, view,
                                  {along(box.low.x, box.high.x), along(box.low.y, box.high.y),
                                   along(box.low.z, box.high.z)}))
                return -1;
        }
    }
    return decided;
}

} // namespace

class IndexTest : public QObject {
    Q_OBJECT
private slots:
    void seededViewsAreThePlainOnes()
    {
        int skipping = 0;
        for (unsigned seed = 0; seed < 4; ++seed) {
            SeededViews seeded(seed);
            PlainAndIndexed both(seeded.cloud(seed == 0 ? 300'000 : 60'000 + int(seed)));
            for (int view = 0; view < 60; ++view) {
                QCOMPARE(both.difference({seeded.sensor(), seeded.pose()},
                                         view % 20 == 0 ? allParts : ImageParts()),
                         "");
                skipping += both.indexed.depth().totals().shareRead < 0.7;
            }
        }
        QVERIFY2(skipping > 100, std::to_string(skipping).c_str()); // or the boxes were hardly tried
    }

    void theThreeDimensionalViewIsThePlainOne()
    {
        SeededViews seeded(11);
        const PlainAndIndexed both(seeded.cloud(100'000));
        for (int view = 0; view < 40; ++view) {
            const Projection camera = pinholeProjection(seeded.pose(), {}, int(seeded.between(1, 90)),
                                                        int(seeded.between(1, 60)), seeded.between(10, 200));
            QCOMPARE(differenceOf(pinholeImage(both.indexed, camera), pinholeImage(both.plain, camera)), "");
        }
    }

    void aFootprintHoldsEveryPointOfItsBox()
    {
        SeededViews seeded(12);
        const std::unique_ptr<Backend> cpu = makeCpuBackend();
        ProjectionTables tables(*cpu);
        for (int trial = 0; trial < 200; ++trial) {
            SensorModel model = seeded.sensor();
            model.width *= seeded.oneIn(2) ? 400 : 1;
            const Projection view =
                trial % 5 == 0 ? pinholeProjection(seeded.pose(), {}, 3000, 2000, seeded.between(300, 3000))
                               : tables.make(model, seeded.pose(), {});
            const int decided =
                view.kind == ProjectionKind::Pinhole ? tryBoxes<ProjectionKind::Pinhole>(view, seeded)
                : view.kind == ProjectionKind::Even  ? tryBoxes<ProjectionKind::Even>(view, seeded)
                                                     : tryBoxes<ProjectionKind::Beams>(view, seeded);
            QVERIFY2(decided > 150, fmt::format("{} in trial {}", decided, trial).c_str());
        }
    }

    void ofEquallyNearPointsTheFirstInTheFileWins()
    {
        // All are exactly 425 m away, and far apart in the index.
        PointList points;
        for (int x = -425; x <= 425; ++x) {
            for (int y = -425; y <= 425; ++y) {
                const double z = std::sqrt(425 * 425 - x * x - y * y);
                if (z == std::round(z))
                    points.emplace_back(x, y, (x + y) % 2 == 0 ? z : -z);
            }
        }
        QVERIFY(points.size() > 1000);
        for (const unsigned seed : {1U, 2U, 3U}) {
            std::shuffle(points.begin(), points.end(), std::mt19937(seed));
            PlainAndIndexed both(cloudOf(points));
            QCOMPARE(both.difference({{1, 1}, {}}), "");
            QCOMPARE(both.indexed.image().index[0], 0);
            QCOMPARE(both.difference({{.width = 1, .height = 1, .layers = 3}, {}}), "");
            QCOMPARE(both.indexed.image().index[2], 2);
            QCOMPARE(both.difference({{5, 3}, {}}), "");
        }
    }

    void tinyAndDegenerateCloudsAreIndexedToo()
    {
        for (const PointList& points :
             {PointList(), PointList{{1, 2, 3}}, PointList(5000, glm::dvec3(NAN)), PointList(5000, {4, 0, 1}),
              randomPoints(1, 128), randomPoints(2, 1024), randomPoints(3, 4097),
              randomPoints(4, 3000, 1e30)})
            QCOMPARE(PlainAndIndexed(cloudOf(points)).difference({{32, 16}, {}}, allParts), "");
    }

    void pointsThatAreLeftOutWinNoPixel()
    {
        SeededViews seeded(13);
        const PointCloud cloud = seeded.cloud(50'000),
                         without =
                             cloud.gathered(indicesWhere(cloud.size, [](std::int64_t) { return true; }));
        const PointRange leftOut{1001, 30'000};
        std::fill_n(without.axes[0].data() + leftOut.first, leftOut.count, NAN);
        PlainAndIndexed both(cloud);
        both.plain.leaveOut(leftOut);
        both.indexed.leaveOut(leftOut);
        for (int view = 0; view < 10; ++view) {
            SensorModel model = seeded.sensor();
            model.layers = 1 + view % 2;
            const Pose pose = seeded.pose();
            QCOMPARE(both.difference({model, pose}), "");
            CloudProjector expected(testBackend());
            expected.load(without);
            expected.setView(ViewPlan{model, pose});
            QVERIFY(sameBits(both.indexed.image().index, expected.image().index));
        }
    }

    // This also takes the CPU through the rounds that a GPU uses.
    void aCacheOfAnySizeChangesNothing()
    {
        SeededViews seeded(14);
        const PointCloud cloud = seeded.cloud(150'000);
        BoundedCloud plain(testBackend()), indexed(testBackend());
        for (BoundedCloud* each : {&plain, &indexed})
            each->replace([&](DeviceCloud& device) { device.upload(cloud); });
        indexed.buildIndex();
        ProjectionTables tables(testBackend());
        DepthBuffer depth(testBackend());
        DeviceArray<float> xyz(testBackend());
        DeviceArray<std::int32_t> index(testBackend());
        const auto imageOf = [&](const BoundedCloud& of, const Projection& view) {
            depth.project(of, view);
            depth.resolve(
                {.index = index.resize(view.pixels()), .xyz = xyz.resize(std::int64_t(3) * view.pixels())});
            return HostImage{
                .counts = depth.totals().counts, .index = index.download(), .normals = xyz.download()};
        };
        for (const std::int64_t bytes : {0, 300'000, 100'000'000}) {
            indexed.cacheLeaves(bytes);
            for (int trial = 0; trial < 25; ++trial) {
                const Projection view = tables.make(seeded.sensor(), seeded.pose(), {});
                QCOMPARE(differenceOf(imageOf(indexed, view), imageOf(plain, view)), "");
            }
        }
    }

    void manyPosesInOneCallAreEachThePlainView()
    {
        constexpr int views = 70, pixels = 64 * 16;
        SeededViews seeded(15);
        const PointCloud cloud = seeded.cloud(150'000);
        const SensorModel model{64, 16, 30, -40};
        std::vector<Pose> poses(views);
        std::generate(poses.begin(), poses.end(), [&] { return seeded.pose(); });
        const Context context = testBackend().isCuda() ? Context::cuda() : Context::cpu();
        std::vector<std::int32_t> index(size_t(views) * pixels);
        std::vector<float> intensity(index.size());
        std::vector<Counts> counts(views);
        ImagesView out = ImagesView::onHost(views, model.height, model.width);
        out.index = index.data(), out.intensity = intensity.data(), out.counts = counts.data();
        Projector(context, model).project(Map(context, Cloud(cloud)), poses, out);

        CloudProjector plain(testBackend());
        plain.load(cloud);
        for (std::ptrdiff_t view = 0; view < views; ++view) {
            plain.setView(ViewPlan{model, poses[view]});
            const HostImage expected = plain.image();
            QVERIFY(counts[view] == expected.counts);
            QVERIFY(std::equal(expected.index.begin(), expected.index.end(), index.begin() + view * pixels));
        }
        for (size_t i = 0; i < index.size(); ++i)
            QVERIFY(index[i] < 0 || intensity[i] == float(index[i]));
    }

    void anIndexedCloudTakesUnderSeventeenBytesAPointAndAViewAllocatesNothing()
    {
        constexpr std::int64_t points = 4'500'000;
        const std::int64_t before = testBackend().allocatedBytes();
        CloudProjector projector(testBackend());
        projector.load(SceneSpec{Scene::Cube, points});
        projector.setView(ViewPlan{{128, 16, 15, -15}, {}});
        const HostImage plain = projector.image({.points = true});
        projector.buildIndex();
        QCOMPARE(differenceOf(projector.image({.points = true}), plain), "");
        QVERIFY(projector.depth().totals().shareRead < 0.25);
        const std::int64_t held = testBackend().allocatedBytes();
        QVERIFY(held - before < 17 * points);
        projector.project();
        QCOMPARE(testBackend().allocatedBytes(), held);
    }

    void consecutiveCellsOfTheCurveAreNeighbours()
    {
        const SpaceCurve curve{{0, 0, 0}, float(1 << (SpaceCurve::axisBits - 3))};
        std::vector<Vec3> cells;
        cells.reserve(512);
        for (int i = 0; i < 512; ++i)
            cells.push_back({float(i & 7), float(i >> 3 & 7), float(i >> 6)});
        std::sort(cells.begin(), cells.end(),
                  [&](Vec3 a, Vec3 b) { return curve.positionOf(a) < curve.positionOf(b); });
        for (size_t i = 1; i < cells.size(); ++i)
            QCOMPARE((cells[i] - cells[i - 1]).length(), 1.f);
    }

    void theRadixSortIsStable()
    {
        std::vector<std::uint32_t> keys(200'001), values(keys.size());
        for (size_t i = 0; i < keys.size(); ++i)
            keys[i] = std::uint32_t(hashBits(hashBits(i) % 50'000));
        std::iota(values.begin(), values.end(), 0);
        std::vector<std::uint32_t> expected = values;
        std::stable_sort(expected.begin(), expected.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });
        radixSortByKey(keys.data(), values.data(), std::ssize(keys));
        QVERIFY(values == expected && std::is_sorted(keys.begin(), keys.end()));
    }
};

const bool indexListed = addSuite<IndexTest>("index", OnBoth);

} // namespace rangeloom::test

#include "IndexTest.moc"
