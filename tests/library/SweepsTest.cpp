// A sweep gets its own beams and about a column a firing, wherever and however it is stored.
#include "tests/support/Sweeps.h"

namespace rangeloom::test {

class SweepsTest : public QObject {
    Q_OBJECT

    static constexpr std::array everyWay{Stored::RingField, Stored::Firings, Stored::RingAfterRing,
                                         Stored::Organised, Stored::Shuffled};

    static QString shapeOf(const HostImage& image)
    {
        return QString("%1x%2, %3% kept")
            .arg(image.model.height)
            .arg(image.model.width)
            .arg(int(100 * keptShare(image)));
    }

    static bool isOneIn(int count, int beam, int firing) { return hashBits(beam, firing) % count == 0; }

private slots:
    void theSensorIsFoundInAnotherFrame()
    {
        for (const Pose& pose :
             {Pose::fromEuler({1.2, 0, 1.9}, {0, 3, 0}), Pose::fromEuler({-2, 0.3, 1.7}, {}),
              Pose::fromEuler({25, -4, 3}, {20, -12, 70})}) {
            HallSweep sweep{.pose = pose, .isInHallFrame = true};
            sweep.change = [](glm::dvec3& point, int beam, int firing) {
                point *= isOneIn(50, beam, firing) ? NAN : 1;
            };
            for (const Stored how :
                 {Stored::RingField, Stored::Organised, Stored::RingAfterRing, Stored::Firings}) {
                const HostImage image = imageOf(sweep.stored(how));
                QCOMPARE(shapeOf(image), "16x900, 100% kept");
                VERIFY_NEAR(distanceBetween(image.pose, pose), 0, 0.005);
                VERIFY_NEAR(glm::distance(toGlm(image.pose.axes[2]), toGlm(pose.axes[2])), 0, 1e-4);
            }
        }
    }

    void theSensorIsFoundInUtmCoordinatesAndReported()
    {
        const HallSweep sweep{.pose = Pose::fromEuler({1.2, 0, 1.9}, {0, 3, 0}), .isInHallFrame = true};
        const glm::dvec3 far(612'000, 4'123'000, 50);
        const RangeImage image =
            project(Cloud(sweep.stored(Stored::RingField).transformed({.position = far}, far)));
        QCOMPARE(image.counts().kept, 16 * 900);
        QVERIFY2(
            joined(image.notes()).starts_with("its rings show the sensor at 612001.2,4123000,51.9,0,3,0 "),
            joined(image.notes()).c_str());
    }

    void aSweepThatWasCorrectedForMotionNeedsNoRingField()
    {
        for (const double travelM : {0.2, 1.5}) {
            PointList points;
            for (int firing = 0; firing < 900; ++firing) {
                const glm::dvec3 travelled(travelM * firing / 900, 0, 0);
                const PointCloud one = HallSweep{.beams = evenBeams(32, 11, -30),
                                                 .firings = 1,
                                                 .leftDeg = 180 - 0.4 * firing,
                                                 .spanDeg = 0.4,
                                                 .pose = {.position = travelled + glm::dvec3(0, 0, 1.8)}}
                                           .stored(Stored::Firings);
                for (int beam = 0; beam < 32; ++beam) {
                    if (!isOneIn(20, beam, firing))
                        points.push_back(one.point(beam) + travelled);
                }
            }
            const HostImage image = imageOf(cloudOf(points));
            QVERIFY2(image.model.height == 32 && keptShare(image) > 0.95 && image.pose == Pose(),
                     qPrintable(shapeOf(image)));
        }
    }

    void ringsOnFlatGroundKeepTheirRowsAndSayThatTheHeightIsAGuess()
    {
        const HallSweep sweep{
            .beams = evenBeams(16, -15, -30), .pose = {.position = {1.2, 0, 1.9}}, .isInHallFrame = true};
        const RangeImage image = project(Cloud(sweep.stored(Stored::RingField)));
        QCOMPARE(image.counts().kept, 16 * 900);
        QVERIFY2(joined(image.notes()).find("its height is a guess") != std::string::npos,
                 joined(image.notes()).c_str());
        QCOMPARE(shapeOf(imageOf(sweep.stored(Stored::RingField), {.pose = sweep.pose})),
                 "16x900, 100% kept");
    }

    void aWallBesideTheSensorIsNoPlaceholder()
    {
        QCOMPARE(shapeOf(imageOf(HallSweep{.pose = {.position = {0, 8.92, 1.8}}}.stored(Stored::RingField))),
                 "16x900, 100% kept");
        QCOMPARE(
            imageOf(HallSweep{.pose = {.position = {0, 8.92, 1.8}}}.stored(Stored::RingField)).counts.invalid,
            0);
    }

    void theTruePoseIsHonouredWithBeamRowsAndAnotherMovesTheSensor()
    {
        const HallSweep sweep{.pose = Pose::fromEuler({1.2, 0, 1.9}, {0, 3, 40}), .isInHallFrame = true};
        for (const Stored how : {Stored::RingField, Stored::Shuffled}) {
            for (const Rows rows : {Rows::Auto, Rows::Beams}) {
                const HostImage image = imageOf(sweep.stored(how), {.rows = rows, .pose = sweep.pose});
                QCOMPARE(shapeOf(image), "16x900, 100% kept");
                QVERIFY(image.pose == sweep.pose);
            }
        }
        QVERIFY(imageOf(sweep.stored(Stored::RingField), {.pose = Pose{.position = {3, 0, 1.9}}})
                    .model.beams.empty());
    }

    void aGivenViewIsSeenFromTheStoredPose()
    {
        const HallSweep sweep{.isInHallFrame = true};
        const RangeImage image = project(Cloud(sweep.stored(Stored::RingField)), kittiView());
        QVERIFY(image.pose() == Pose());
        QVERIFY2(
            joined(image.notes()).find("its rings show the sensor at ImageOptions::pose 0,0,1.8,0,0,0") !=
                std::string::npos,
            joined(image.notes()).c_str());
    }

    void twoStackedSensorsGetARowForEachBeam()
    {
        for (const int numbers : {32, 64}) {
            for (const bool isInHallFrame : {false, true}) {
                HallSweep sweep{.beams = evenBeams(32, 11, -20), .isInHallFrame = isInHallFrame};
                for (int i = 0; i < 32; ++i)
                    sweep.beams.push_back({sweep.beams[i].elevationDeg, 0.15, (32 + i) % numbers});
                QCOMPARE(shapeOf(imageOf(sweep.stored(Stored::RingField))), "64x900, 100% kept");
            }
        }
    }

    void anOrganisedCloudKeepsItsRowsThoughTheyAreNoCones()
    {
        HallSweep sweep{.beams = evenBeams(64, 2, -24)};
        sweep.change = [](glm::dvec3& point, int beam, int firing) {
            point.z += beam == 5 ? NAN : 0.015 * glm::length(point) * std::sin(0.02 * firing + beam);
        };
        QCOMPARE(shapeOf(imageOf(sweep.stored(Stored::Organised))), "63x900, 100% kept");
    }

    void aDomeReachesTheZenith()
    {
        const HallSweep sweep{.beams = evenBeams(32, 89.5, 2)};
        for (const Stored how : everyWay)
            QCOMPARE(shapeOf(imageOf(sweep.stored(how))), "32x900, 100% kept");
        // From the model alone, as for a map.
        const HostImage own = imageOf(sweep.stored(Stored::Firings));
        QCOMPARE(project(Cloud(own.points), {.sensor = own.model}).counts().kept, 32 * 900);
        QCOMPARE(Projector(Context::cpu(), own.model)
                     .project(Map(Context::cpu(), Cloud(own.points)), {})
                     .counts()
                     .kept,
                 32 * 900);
    }

    void nearStraysJoinTheirBeam()
    {
        HallSweep sweep;
        sweep.change = [](glm::dvec3& point, int beam, int firing) {
            point = isOneIn(50, beam, firing) ? 0.5 * glm::normalize(point) + glm::dvec3(0, 0, 0.006) : point;
        };
        for (const Stored how : everyWay)
            QCOMPARE(shapeOf(imageOf(sweep.stored(how))), "16x900, 100% kept");
    }

    void placeholdersAreInvalid()
    {
        using Placeholder = std::function<glm::dvec3(const glm::dvec3& point, int firing)>;
        const Placeholder onACircle = [](const glm::dvec3& p, int) {
            return 0.016 * glm::normalize(glm::dvec3(p.x, p.y, 0));
        };
        const Placeholder onTheTrack = [](const glm::dvec3&, int firing) {
            return glm::dvec3(-0.0005 * (firing + 1), 0, 0);
        };
        const Placeholder atOnePlace = [](const glm::dvec3&, int) { return glm::dvec3(-1, -1, -1); };
        for (const Placeholder& placeholder : {onACircle, onTheTrack, atOnePlace}) {
            HallSweep sweep{.beams = evenBeams(64, 16, -16), .firings = 1800};
            std::int64_t missing = 0;
            sweep.change = [&](glm::dvec3& point, int beam, int firing) {
                if (hashBits(beam, firing) % 5 < 3)
                    point = placeholder(point, firing), ++missing;
            };
            for (const Stored how : {Stored::RingField, Stored::Shuffled}) {
                missing = 0;
                const HostImage image = imageOf(sweep.stored(how));
                QCOMPARE(shapeOf(image), "64x1800, 100% kept");
                QCOMPARE(image.counts.invalid, missing);
            }
        }
    }

    void pointsUnderTheMinimumRangeShapeNothing()
    {
        HallSweep sweep;
        const PointList clutter = randomPoints(1, 900, 0.5);
        sweep.change = [&](glm::dvec3& point, int beam, int firing) {
            point = isOneIn(2, beam, firing) ? clutter[firing] + 1e-3 * beam : point;
        };
        const HostImage image = imageOf(sweep.stored(Stored::Firings), {.minRangeM = 1});
        QCOMPARE(QSize(image.model.width, image.model.height), QSize(900, 16));
        QCOMPARE(image.counts.hidden, 0);
    }

    void firingsOnTheEdgesOfColumnsStillGetOneEach()
    {
        const HallSweep sweep{.leftDeg = 180.2};
        const HostImage image = imageOf(sweep.stored(Stored::RingField));
        QCOMPARE(shapeOf(image), "16x900, 100% kept");
        VERIFY_NEAR(roundTripError(image).maxM, 0, 1e-3);
    }

    void theColumnsSpanWhatTheSweepCovers()
    {
        for (const double leftDeg : {50.0, -130.0}) { // the second crosses the seam
            HallSweep sweep{
                .beams = evenBeams(32, 11, -20), .firings = 500, .leftDeg = leftDeg, .spanDeg = 100};
            const HostImage image = imageOf(sweep.stored(Stored::Firings));
            QCOMPARE(shapeOf(image), "32x500, 100% kept");
            VERIFY_NEAR(image.model.fovLeftDeg, leftDeg, 1e-6);
            VERIFY_NEAR(image.model.spanDeg(), 100, 1e-6);
            VERIFY_NEAR(roundTripError(image).maxM, 0, 1e-3);
            QVERIFY(imageOf(sweep.stored(Stored::Firings), {.width = 1024}).model.isFullTurn());
            QVERIFY(imageOf(sweep.stored(Stored::Firings), {.sensor = SensorModel::preset("hdl32e")})
                        .model.isFullTurn());

            sweep.change = [](glm::dvec3& point, int beam, int firing) {
                point.x *= isOneIn(200, beam, firing) ? -1 : 1;
            };
            QCOMPARE(imageOf(sweep.stored(Stored::RingField)).model.width, 500);
            QCOMPARE(keptShare(imageOf(sweep.stored(Stored::RingField), {.lossless = true})), 1.0);
        }
    }

    void ringsAndIntensitiesGoByTheirUsualNames()
    {
        for (const auto& [ring, intensity] :
             {std::pair("scalar_ring", "scalar_Intensity"), {"layer", "I"}, {"line", "remission"}}) {
            PointCloud cloud = HallSweep().stored(Stored::RingField);
            cloud.fields[0].name = ring;
            cloud.fields.push_back(fieldOf(intensity, std::vector<float>(cloud.size, 7)));
            const RangeImage image = project(Cloud(cloud));
            QCOMPARE(image.rowsReason(), fmt::format("one row a beam, found from the field '{}'", ring));
            QCOMPARE(image.channel("intensity")[0], 7.f);
        }
    }

    void aFieldThatIsNoRingIsNotBelieved()
    {
        std::vector<std::uint8_t> lines(20'000);
        for (size_t i = 0; i < lines.size(); ++i)
            lines[i] = std::uint8_t(i % 6);
        const HostImage image = imageOf(cloudOf(randomPoints(1, 20'000), {fieldOf("line", lines)}));
        QVERIFY(image.model.beams.empty() && image.pose == Pose());
    }

    void aSequenceInTheVehiclesFrameIsSeenFromItsSensor()
    {
        const Scratch folder;
        const Pose mount = Pose::fromEuler({1.2, 0, 1.9}, {0, 3, 0});
        for (int scan = 0; scan < 3; ++scan) {
            const HallSweep sweep{.pose = streetPose(scan) * mount, .isInHallFrame = true};
            folder.writeCloud(fmt::format("in/{}.pcd", scan),
                              sweep.stored(Stored::RingField).transformed(streetPose(scan).inverse(), {}));
        }
        folder.write("in/poses.txt", streetPoses(3));
        const DatasetSummary summary = exportDataset(openScans(folder / "in"), folder / "scans");
        QVERIFY((summary.counts == Counts{3L * 16 * 900, 0, 0, 0}));
        exportDataset(openScans(folder / "in"), folder / "map", {.view = SequenceView::Map});
        VERIFY_NEAR(distanceBetween(unproject(folder / "map/2.npy").viewpoint().value_or(Pose()),
                                    streetPose(2) * mount),
                    0, 0.005);
    }
};

const bool sweepsListed = addSuite<SweepsTest>("sweeps", OnBoth);

} // namespace rangeloom::test

#include "SweepsTest.moc"
