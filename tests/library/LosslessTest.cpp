// Images that lose nothing, their layers, and what is invented to fill them.
#include "io/images/Npy.h"
#include "io/images/Png.h"
#include "tests/support/Sweeps.h"

#include <set>

namespace rangeloom::test {

class LosslessTest : public QObject {
    Q_OBJECT

    Scratch m_folder;

    static Context context()
    {
        return backendUnderTest() == BackendChoice::Cuda ? Context::cuda() : Context::cpu();
    }

    // Its firings are unevenly spaced, as after motion correction.
    static HallSweep jittered()
    {
        return {.change = [](glm::dvec3& point, int beam, int firing) {
            point =
                Pose::fromEuler(
                    {}, {0, 0, 0.39 * (uniform(hashBits(beam, firing)) - 0.5) + std::sin(0.01 * firing)}) *
                point;
        }};
    }

    // One firing in ten returns again from farther away.
    static PointCloud withSecondReturns(const PointCloud& cloud)
    {
        PointList points;
        for (std::int64_t i = 0; i < cloud.size; ++i) {
            if (i % 10 == 0)
                points.push_back(1.5 * cloud.point(i));
            points.push_back(cloud.point(i));
        }
        return cloudOf(points);
    }

    static void verifyEachPointHasItsPixel(const HostImage& image)
    {
        QCOMPARE(image.counts.kept, image.counts.valid());
        for (std::int64_t pixel = 0; pixel < image.index.size(); ++pixel) {
            if (const std::int64_t point = image.index[pixel]; point >= 0)
                QCOMPARE(image.pixels[2 * point] * image.model.width + image.pixels[2 * point + 1],
                         pixel % image.model.pixels());
        }
    }

private slots:
    void aRawSweepGetsTheGridThatItWasFiredOn()
    {
        HallSweep sweep{.beams = evenBeams(32, 2, -20), .firings = 2000};
        for (int i = 0; i < 32; ++i)
            sweep.beams[i] = {sweep.beams[i].elevationDeg, 0.15, i, 0.17 * uniform(hashBits(i)) - 0.085,
                              i % 2 ? 0.026 : -0.026};
        // As KITTI's: each beam uses every second place of the grid, and now and then two in a row.
        sweep.change = [](glm::dvec3& point, int, int firing) {
            point *= (firing + firing / 25) % 2 ? NAN : 1;
        };
        const HostImage image = imageOf(sweep.stored(Stored::RingAfterRing), {.lossless = true});
        verifyEachPointHasItsPixel(image);
        QCOMPARE(QList({image.model.layers, image.model.width, image.model.slideColumns}),
                 QList({1, 2000, 0}));
        VERIFY_NEAR(image.model.beams[1].sidewaysM, 0.026, 1e-4);
        VERIFY_NEAR(roundTripError(image).maxM, 0, 1e-3);

        const HostImage ahead = imageOf(sweep.stored(Stored::RingAfterRing),
                                        {.fovLeftDeg = 45, .fovRightDeg = -45, .lossless = true});
        QCOMPARE(ahead.model.width, 500);
        VERIFY_NEAR(roundTripError(ahead).maxM, 0, 1e-3);

        // The model alone gives the same pixels, to points that have no rings.
        const std::vector<glm::vec3> points = [&] {
            const PointCloud cloud = sweep.stored(Stored::RingAfterRing);
            std::vector<glm::vec3> all(cloud.size);
            for (std::int64_t i = 0; i < cloud.size; ++i)
                all[i] = cloud.point(i);
            return all;
        }();
        const RangeImage ofView =
            Projector(context(), image.model).project(PointsView::onHost(points.data(), std::ssize(points)));
        QVERIFY(std::equal(image.index.begin(), image.index.end(), ofView.index()) &&
                ofView.counts() == image.counts);
    }

    void otherSweepsSlideAFewColumnsInOrder()
    {
        const PointCloud cloud = jittered().stored(Stored::RingField);
        const HostImage plain = imageOf(cloud), image = imageOf(cloud, {.lossless = true});
        QVERIFY(plain.counts.hidden > 0);
        verifyEachPointHasItsPixel(image);
        QVERIFY(image.model.layers == 1 && image.model.width < 920);
        const HostImage unslid = imageOf(cloud, {.width = image.model.width});
        for (std::int64_t i = 0; i < cloud.size; ++i)
            QVERIFY(image.pixels[2 * i] == unslid.pixels[2 * i] &&
                    std::abs(image.pixels[2 * i + 1] - unslid.pixels[2 * i + 1]) <= 3);
        QVERIFY(sameBits(imageOf(cloud, {.sensor = image.model}).index, image.index));
    }

    void secondReturnsLieBehindTheirFirst()
    {
        for (const HallSweep& sweep : {HallSweep(), jittered()}) {
            const HostImage image =
                imageOf(withSecondReturns(sweep.stored(Stored::Firings)), {.lossless = true});
            verifyEachPointHasItsPixel(image);
            QCOMPARE(image.model.layers, 2);
            std::int64_t seconds = 0;
            for (std::int64_t pixel = 0; pixel < image.model.pixels(); ++pixel) {
                if (const float behindM = image.range[image.model.pixels() + pixel]; behindM > 0) {
                    VERIFY_NEAR(behindM, 1.5 * image.range[pixel], 1e-4);
                    ++seconds;
                }
            }
            QCOMPARE(seconds, 16 * 900 / 10);
        }
    }

    void aGivenWidthStaysAndTheLayersGrow()
    {
        const Cloud cloud(HallSweep().stored(Stored::RingField));
        const RangeImage image = project(cloud, {.width = 300, .lossless = true}, context());
        QCOMPARE(QList({image.layers(), image.width(), int(image.counts().hidden)}), QList({3, 300, 0}));
        QVERIFY(joined(project(cloud, {.width = 300, .layers = 1, .lossless = true}).notes())
                    .starts_with("some of its rows have no room"));
    }

    void pointsThatCrowdWithoutEndAreRefused()
    {
        PointList points = randomPoints(1, 2000);
        for (int i = 0; i < 2000; ++i)
            points.emplace_back(5 + 0.01 * i, 0, 0);
        VERIFY_REFUSED(imageOf(cloudOf(points), {.lossless = true}),
                       "ImageOptions::layers keeps the nearest");
    }

    void layersHoldTheNearestPointsOfEachPixelInOrder()
    {
        const PointCloud cloud = cloudOf(randomPoints(1, 30'000));
        ImageOptions options{.width = 64, .height = 32, .fovUpDeg = 60, .fovDownDeg = -60};
        const HostImage one = imageOf(cloud, options);
        options.layers = 3;
        const HostImage three = imageOf(cloud, options);
        std::vector<std::set<std::pair<double, int>>> inPixel(one.model.pixels());
        for (std::int64_t i = 0; i < cloud.size; ++i) {
            if (one.pixels[2 * i] >= 0)
                inPixel[one.pixels[2 * i] * 64 + one.pixels[2 * i + 1]].emplace(glm::length(cloud.point(i)),
                                                                                i);
        }
        std::int64_t kept = 0;
        for (std::int64_t pixel = 0; pixel < one.model.pixels(); ++pixel) {
            auto next = inPixel[pixel].begin();
            for (int layer = 0; layer < 3; ++layer) {
                kept += next != inPixel[pixel].end();
                QCOMPARE(three.index[layer * one.model.pixels() + pixel],
                         next == inPixel[pixel].end() ? -1 : (next++)->second);
            }
        }
        QVERIFY(
            (three.counts == Counts{kept, cloud.size - kept - one.counts.outside, one.counts.outside, 0}));
        VERIFY_REFUSED(Accumulator(context(), three.model), "a model with layers is for a Cloud");
    }

    void layersAreALeadingAxisAndComeBackFromEveryFormat()
    {
        const Cloud cloud(withSecondReturns(HallSweep().stored(Stored::Firings)));
        const RangeImage image = project(cloud, {.lossless = true}, context());
        for (const FileFormat& format : imageFormats()) {
            image.write(m_folder / ("layers" + format.extension));
            const Cloud back = unproject(m_folder / ("layers" + format.extension));
            QCOMPARE(back.size(), cloud.size());
            const std::int32_t last =
                *std::find_if(std::reverse_iterator(image.index() + 2 * image.sensor().pixels()),
                              std::reverse_iterator(image.index()), [](int index) { return index >= 0; });
            VERIFY_NEAR(glm::distance(toGlm(back.point(back.size() - 1)), toGlm(cloud.point(last))), 0,
                        0.003);
        }
        QVERIFY(contentsOf(m_folder / "layers.npy").find("'shape': (2, 16, 900, )") != std::string::npos);
        QVERIFY(contentsOf(m_folder / "layers.json").find(R"("version":2)") != std::string::npos);
    }

    void aDataSetLosesNothingInOneShape()
    {
        for (int scan = 0; scan < 3; ++scan) {
            const PointCloud cloud = (scan == 1 ? jittered() : HallSweep()).stored(Stored::Firings);
            m_folder.writeCloud(fmt::format("in/{}.pcd", scan), scan == 2 ? withSecondReturns(cloud) : cloud);
        }
        const DatasetSummary summary =
            exportDataset(openScans(m_folder / "in"), m_folder / "out",
                          {.image = {.lossless = true}, .backend = backendUnderTest()});
        QCOMPARE(summary.counts.kept, summary.counts.points());
        QCOMPARE(summary.sensor.layers, 2);
    }

    void smallHolesAreFilledAndNeverComeBackAsPoints()
    {
        const auto isSmallHole = [](int beam, int firing) { return firing % 20 == beam; };
        const auto isLargeHole = [](int firing) { return firing >= 396 && firing < 440; };
        HallSweep sweep;
        const RangeImage whole = project(Cloud(sweep.stored(Stored::RingField)));
        sweep.change = [&](glm::dvec3& point, int beam, int firing) {
            point *= isSmallHole(beam, firing) || isLargeHole(firing) ? NAN : 1;
        };
        const RangeImage holed = project(Cloud(sweep.stored(Stored::RingField)), {}, context()),
                         filled = holed.filled();
        const std::vector<float> mask = filled.channel("fill_mask"), rings = filled.channel("ring");
        for (int pixel = 0; pixel < 16 * 900; ++pixel) {
            const bool isInvented = isSmallHole(pixel / 900, pixel % 900) && !isLargeHole(pixel % 900) &&
                                    pixel % 900 != 395 && pixel % 900 != 440;
            QCOMPARE(mask[pixel], float(isInvented));
            QCOMPARE(filled.index()[pixel], holed.index()[pixel]);
            VERIFY_NEAR(filled.range()[pixel], isInvented ? whole.range()[pixel] : holed.range()[pixel],
                        isInvented ? 0.02 * whole.range()[pixel] : 0);
            QVERIFY(!isInvented || int(rings[pixel]) == pixel / 900);
        }
        for (const FileFormat& format : imageFormats()) {
            holed.write(m_folder / ("filled" + format.extension), {.fill = true});
            QCOMPARE(unproject(m_folder / ("filled" + format.extension)).size(), holed.counts().kept);
        }
        QVERIFY(readNpy(InputFile(m_folder / "filled.npy")).values.values<float>() ==
                filled.channel("range"));
    }

    void aHoleAtAnEdgeTakesTheBackgroundsRange()
    {
        const Cloud cloud(cloudOf({pointToward(1, 0, 5), pointToward(-1, 0, 20)}));
        const RangeImage image =
            project(cloud, {.width = 3, .height = 1, .fovLeftDeg = 1.5, .fovRightDeg = -1.5}).filled();
        VERIFY_NEAR(image.range()[1], 20, 1e-5);
    }

    void aPngTakesAUnitThatDoesNotClip()
    {
        const RangeImage image = project(Cloud(cloudOf({{100, 0, 0}})), {.width = 1, .height = 1});
        image.write(m_folder / "unit.png", {.unitM = 0.004});
        QCOMPARE(readPng(InputFile(m_folder / "unit.png")).values.at(0), 25'000.0);
        VERIFY_NEAR(unproject(m_folder / "unit.png").point(0).x, 100, 1e-3);
        VERIFY_REFUSED(image.write(m_folder / "unit.png", {.unitM = 0.001}),
                       "reaches 65.535 m, and the farthest point is at 100 m");
        VERIFY_REFUSED(image.write(m_folder / "unit.npy", {.unitM = 0.004}), "16-bit");
    }
};

const bool losslessListed = addSuite<LosslessTest>("lossless", OnBoth);

} // namespace rangeloom::test

#include "LosslessTest.moc"
