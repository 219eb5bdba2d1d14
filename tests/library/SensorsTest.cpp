// Finding a sweep's beams, and sensor models.
#include "core/Unprojector.h"
#include "io/metadata/Metadata.h"
#include "pipeline/image/CloudProjector.h"
#include "tests/support/Fixtures.h"

#include <random>

namespace rangeloom::test {

class SensorsTest : public QObject {
    Q_OBJECT
private slots:
    void unevenBeamsGetOneRowEach()
    {
        PointList points = sweepOf({{3}, {2}, {1}, {-9}}, 900);
        for (const bool shuffled : {false, true}) {
            if (shuffled)
                std::shuffle(points.begin(), points.end(), std::mt19937(1));
            const HostImage image = imageOf(cloudOf(points));
            QCOMPARE(image.model.height, 4);
            QCOMPARE(image.model.width, 900);
            QCOMPARE(image.counts.kept, 3600);
            VERIFY_NEAR(image.model.beams[3].elevationDeg, -9, 1e-3);
        }
    }

    void aGivenHeightOrAMapMeansEvenRows()
    {
        QVERIFY(imageOf(cloudOf(sweepOf(evenBeams(16, 15, -15), 360)), {.height = 16}).model.beams.empty());
        QVERIFY(imageOf(cloudOf(randomPoints(1, 30'000))).model.beams.empty());
        VERIFY_REFUSED(imageOf(cloudOf(randomPoints(1, 30'000)), {.rows = Rows::Beams}),
                       "no beams were found");
    }

    void aPresetThatDoesNotFitSaysSo()
    {
        CloudProjector projector(testBackend());
        projector.load(cloudOf(sweepOf(evenBeams(16, 15, -15), 200)));
        const std::string note =
            joined(projector.planner().plan({.sensor = SensorModel::preset("semantickitti")}).notes);
        QVERIFY2(note.find("-15.0°") != std::string::npos &&
                     note.find("% of them are outside") != std::string::npos,
                 note.c_str());
        QVERIFY(projector.planner().plan({.sensor = SensorModel::preset("VLP-16")}).notes.empty());
    }

    void twoRingsInOneDirectionAreBothKept()
    {
        const PointCloud cloud = cloudOf({{10, 0, 0}, {20, 0, 0}}, {fieldOf<std::uint16_t>("ring", {0, 1})});
        QCOMPARE(imageOf(cloud).counts.kept, 2);
    }

    void rowsRunDownwardWhateverTheRingNumbers()
    {
        const std::vector<Beam> firingOrder{{-15}, {1}, {-13}, {3}};
        std::vector<std::uint8_t> rings(1440);
        for (size_t i = 0; i < rings.size(); ++i)
            rings[i] = std::uint8_t(i / 360);
        for (const char* name : {"ring", "Channel", "laser_number"}) {
            const HostImage image = imageOf(cloudOf(sweepOf(firingOrder, 360), {fieldOf(name, rings)}));
            const std::array rows{3, 1, 2, 0};
            for (std::int64_t ring = 0; ring < 4; ++ring) {
                QCOMPARE(image.pixels[ring * 720], rows[ring]);
                QVERIFY(image.model.beams[rows[ring]].ring == ring);
            }
        }
    }

    void aRingThatOverlapsItselfStartsNoSecondRow()
    {
        PointList points;
        for (int firing = 0; firing < 370; ++firing)
            points.push_back(pointToward(firing + 0.5, -2, 10 + 0.01 * firing));
        const HostImage image = imageOf(cloudOf(points));
        QCOMPARE(image.model.height, 1);
        QVERIFY((image.counts == Counts{360, 10, 0, 0}));
    }

    void aRaisedBeamIsOneRowAndComesBackAtItsHeight()
    {
        PointList points = sweepOf({{0, 0.2}}, 720);
        points.insert(points.end(), {{5, 0, 0.2}, {50, 1, 0.2}});
        const HostImage image = imageOf(cloudOf(points));
        QCOMPARE(image.model.height, 1);
        for (const double rangeM : {5.0, 50.0})
            VERIFY_NEAR(Unprojector(image.model).point(0, 7, rangeM).z, 0.2, 1e-3);
    }

    void fittedOffsetsPutEveryPointOnItsBeamFromTheTableAlone()
    {
        std::vector<Beam> beams = evenBeams(32, 2, -10);
        for (int i = 0; i < 32; ++i)
            beams[i].offsetM = 0.2 - 0.002 * i;
        const PointList points = sweepOf(beams, 500);
        const SensorModel model = imageOf(cloudOf(points)).model;
        QCOMPARE(model.height, 32);
        VERIFY_NEAR(model.beams[31].offsetM, 0.138, 1e-3);
        const HostImage image =
            imageOf(cloudOf(points), {.sensor = model, .pose = Pose::fromEuler({}, {0, 0, 90})});
        for (std::int64_t i = 0; i < std::ssize(points); ++i)
            QCOMPARE(image.pixels[2 * i], i / 500);
    }

    void presetsHoldTheirPublishedSettings()
    {
        QVERIFY((SensorModel::preset("semantickitti") ==
                 SensorModel{2048, 64, 3, -25, 0, INFINITY, Outside::Clamp}));
        QVERIFY((SensorModel::preset("overlapnet") == SensorModel{900, 64, 3, -25, 0, 50, Outside::Clamp}));
        QVERIFY((SensorModel::preset("lidar-mos") == SensorModel{2048, 64, 3, -25, 2, 50, Outside::Clamp}));
        QCOMPARE(SensorModel::preset("nuscenes").fovDownDeg, -30.0);
        QCOMPARE(SensorModel::preset("hdl32e").beams.back().elevationDeg, -30.67);
        for (const std::string& name : SensorModel::presetNames())
            QVERIFY2(parseSensor(toJson(SensorFile{SensorModel::preset(name)})).model ==
                         SensorModel::preset(name),
                     name.c_str());
    }

    void aVersionOneFileOpensAndALaterOneIsRefused()
    {
        const auto file = [](int version, const char* key) {
            return fmt::format(
                R"({{"format": "rangeloom-sensor", "version": {}, "width": 900, "beams": [{{"elevation_deg": -1}}, {{"elevation_deg": 2, "{}": 0.1}}]}})",
                version, key);
        };
        QVERIFY((parseSensor(file(1, "offset_m")).model.beams == std::vector<Beam>{{2, 0.1}, {-1, 0}}));
        VERIFY_REFUSED(parseSensor(file(3, "offset_m")), "version 3");
        VERIFY_REFUSED(parseSensor(file(1, "offset")), "'offset' is not one of the keys");
    }

    void onlyAModelWithNewKeysIsSavedAsVersionTwo()
    {
        SensorModel phased;
        phased.setBeams({{1, 0, 3, 0.01, 0.026}});
        for (const SensorModel& model :
             {phased, SensorModel{.fovLeftDeg = -170, .fovRightDeg = 170}, SensorModel{.layers = 2},
              SensorModel{.slideColumns = 3}, SensorModel()}) {
            const std::string json = toJson(SensorFile{model});
            QVERIFY2(json.find(model == SensorModel() ? R"("version": 1)" : R"("version": 2)") !=
                         std::string::npos,
                     json.c_str());
            QVERIFY(parseSensor(json).model == model);
        }
    }
};

const bool sensorsListed = addSuite<SensorsTest>("sensors", OnBoth);

} // namespace rangeloom::test

#include "SensorsTest.moc"
