// Points that are chosen on the screen: through an index, and on a map that holds only some of its scans'.
#include "gpu/render/SelectStage.h"
#include "pipeline/live/Corrections.h"
#include "pipeline/live/MapPoints.h"
#include "pipeline/live/Outline.h"
#include "tests/support/LabelledScene.h"

namespace rangeloom::test {

class ChosenPointsTest : public QObject {
    Q_OBJECT
private slots:
    void anIndexedCloudIsFilteredAndSelectedAsAPlainOne()
    {
        const PointList points = randomPoints(1, 50'001);
        const PointFilter filter{PointBits::where(50'001, [](std::int64_t i) { return i % 3 == 0; }),
                                 ClipBox{{-20, -50, -50}, {50, 50, 10}}};
        const ImageOptions sphere{.width = 64, .height = 32, .fovUpDeg = 90, .fovDownDeg = -90};
        PointCloud expected = cloudOf(points);
        for (std::int64_t i = 0; i < expected.size; ++i) {
            if (i % 3 == 0 || points[i].x < -20 || points[i].z > 10)
                expected.setPoint(i, glm::dvec3(NAN));
        }
        CloudProjector projector(testBackend());
        projector.load(cloudOf(points));
        projector.buildIndex();
        projector.setView(sphere);
        projector.accumulate();

        DeviceArray<std::uint8_t> mask(testBackend());
        DeviceArray<std::uint32_t> words(testBackend());
        testBackend().run(
            SelectPoints{projector.depth().heldImage(),
                         mask.share(Outline{0, {{0, 0}, {0.5, 0}, {0.5, 1}, {0, 1}}}.mask(64, 32)),
                         {},
                         words.resizeFilled(PointBits::wordsFor(50'001), 0)});
        const PointBits left(words.download());
        for (std::int64_t i = 0; i < 50'001; ++i)
            QCOMPARE(left.has(i), points[i].y > 0);

        projector.setFilter(filter);
        const HostImage image = projector.image(), plain = imageOf(expected, sphere);
        QVERIFY(sameBits(image.index, plain.index) && sameBits(image.range, plain.range));
        QCOMPARE(image.counts, (Counts{plain.counts.kept, plain.counts.hidden, plain.counts.invalid, 0}));
    }

    void theTrailOfAFastCarIsOneObjectAndAnotherBesideItIsNoPartOfIt()
    {
        LabelledScene street = LabelledScene::street();
        street.poses.resize(10);
        street.beams = evenBeams(64, 3, -25);
        street.addCar(25, 3, -2.6); // of which only the front is seen at first
        street.addCar(-25, -3, 2);
        street.parts.back().label = ScenePart::Tested;
        const ScanSource scans = street.sequence().source();
        LiveRequest request{.document = std::make_shared<Document>(
                                Document{.map = buildMap(scans, MapFields::All, limits::points, {}),
                                         .sequence = std::make_shared<ScanSource>(scans)}),
                            .backend = backendUnderTest()};
        request.cleaned = cleanDocument(request, {}, {});
        const Field& labels = request.document->map.cloud.fields[0];
        std::vector<std::int32_t> ofCar, ofOther;
        for (const std::int32_t point : request.cleaned->removed.indices()) {
            if (int(labels.at(point)) == ScenePart::Car)
                ofCar.push_back(point);
            else if (int(labels.at(point)) == ScenePart::Tested)
                ofOther.push_back(point);
        }
        QVERIFY(ofCar.size() > 500 && ofOther.size() > 500);
        for (const std::int32_t clicked : {ofCar[5], ofCar[ofCar.size() / 2]}) {
            const auto isTaken = [object = objectAt(request, clicked, {})](std::int32_t point) {
                return object.has(point);
            };
            VERIFY_NEAR(double(std::ranges::count_if(ofCar, isTaken)) / double(ofCar.size()), 1, 0.01);
            QVERIFY(std::ranges::none_of(ofOther, isTaken));
        }
    }

    void aCorrectionOnAThinnedMapReachesEveryPoint()
    {
        LabelledScene street = LabelledScene::street();
        street.poses.resize(8);
        street.addCar(-8, 4, 0);
        street.addCar(-2, 4, 0);
        street.parts.back().label = ScenePart::Tested;
        const ScanSource scans = street.sequence().source();
        Document document{.map = buildMap(scans, MapFields::All, 30'000, {}),
                          .sequence = std::make_shared<ScanSource>(scans)};
        QVERIFY(document.map.stride > 2);
        LiveRequest request{.document = std::make_shared<Document>(document), .backend = backendUnderTest()};
        request.cleaned = cleanDocument(request, {}, {});

        const PointCloud& map = document.map.cloud;
        std::int64_t clicked = document.map.starts[4];
        while (int(map.fields[0].at(clicked)) != ScenePart::Car || map.point(clicked).z < 1)
            ++clicked;
        request.edits.corrections.mark(objectAt(request, clicked, {}), PointLabel::Moving);
        const CleanResult result = correctedResult(request, *request.cleaned, {});
        std::map<int, double> points, moving;
        for (std::int64_t scan = 0; scan < scans.size(); ++scan) {
            const Field labels = scans.read(scan).fields[0];
            for (std::int64_t i = 0; i < labels.rows; ++i) {
                ++points[int(labels.at(i))];
                moving[int(labels.at(i))] += result.label(scan, i) == PointLabel::Moving;
            }
        }
        VERIFY_NEAR(moving[ScenePart::Car] / points[ScenePart::Car], 1, 0.04);
        VERIFY_NEAR(moving[ScenePart::Tested] / points[ScenePart::Tested], 0, 0.001);
        VERIFY_NEAR(moving[ScenePart::Surroundings] / points[ScenePart::Surroundings], 0, 0.005);
        QCOMPARE(request.cleaned->result.summary.movingPoints,
                 request.cleaned->result.partition.count(1)); // it is as it was
    }
};

const bool chosenPointsListed = addSuite<ChosenPointsTest>("chosen-points", OnBoth);

} // namespace rangeloom::test

#include "ChosenPointsTest.moc"
