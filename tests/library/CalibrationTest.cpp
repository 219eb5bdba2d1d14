// The makers' calibration files as sensors, and what is said when a sensor does not suit the data.
#include "tests/support/Sweeps.h"

namespace rangeloom::test {

class CalibrationTest : public QObject {
    Q_OBJECT

    Scratch m_folder;

    SensorModel load(const char* name, const std::string& text) const
    {
        return SensorModel::load(m_folder.write(name, text));
    }

    static std::string notesOf(const PointCloud& cloud, const ImageOptions& options)
    {
        return joined(project(Cloud(cloud), options).notes());
    }

private slots:
    void anOustersPointsComeBackFromEitherOfItsFrames()
    {
        const std::array altitudesDeg{20.5, 7.0, -6.5, -21.0}, clockwiseDeg{4.2, 1.406, -1.4, -4.2};
        const std::string
            beams =
                R"("beam_altitude_angles": [20.5, 7.0, -6.5, -21.0], "beam_azimuth_angles": [4.2, 1.406, -1.4, -4.2],
            "lidar_origin_to_beam_origin_mm": 15.8)",
            frame = R"("lidar_to_sensor_transform": [-1,0,0,0, 0,-1,0,0, 0,0,1,36.18, 0,0,0,1])";
        const SensorModel flat =
            load("flat.json", "{" + beams + ", " + frame + R"(, "lidar_mode": "512x10"})");
        QVERIFY(flat ==
                load("nested.json", R"({"beam_intrinsics": {)" + beams + R"(}, "lidar_intrinsics": {)" +
                                        frame + R"(}, "lidar_data_format": {"columns_per_frame": 512}})"));
        for (const bool isInSensorFrame : {false, true}) {
            PointList points;
            for (int i = 0; i < 4 * 512; ++i) { // by the maker's own formula
                const double encoderDeg = -360.0 * (i % 512) / 512, rangeM = 6 + 5 * std::sin(0.05 * i);
                const glm::dvec3 p =
                    pointToward(encoderDeg, 0, 0.0158) +
                    pointToward(encoderDeg - clockwiseDeg[i / 512], altitudesDeg[i / 512], rangeM);
                points.push_back(isInSensorFrame ? glm::dvec3(-p.x, -p.y, p.z + 0.03618) : p);
            }
            const HostImage image = imageOf(cloudOf(points), {.sensor = flat});
            QCOMPARE(image.counts.kept, 4 * 512);
            VERIFY_NEAR(roundTripError(image).maxM, 0, 1e-4);
        }
        VERIFY_REFUSED(load("zeros.json", R"({"beam_altitude_angles": [0, 0]})"), "are all 0");
    }

    void velodynesLasersAreSortedAndTakeTheSweepsWidth()
    {
        const SensorModel block =
            load("a.yaml", "lasers:\n- laser_id: 0\n  vert_correction: -0.1\n  vert_offset_correction: "
                           "0.2\n- laser_id: 1\n  vert_correction: 0.05\nnum_lasers: 2\n");
        const SensorModel flow = load("b.YML", "lasers:\r\n- {laser_id: 0, vert_correction: -0.1,\r\n  "
                                               "vert_offset_correction: 0.2}\r\n"
                                               "- {laser_id: 1, vert_correction: 5e-2}\r\n");
        QVERIFY(block == flow);
        VERIFY_NEAR(block.beams[1].elevationDeg, -5.72958, 1e-5);
        VERIFY_NEAR(block.beams[1].offsetM, 0.201, 1e-4);
        QVERIFY(block.beams[1].ring == 0);
        const HostImage image = imageOf(
            HallSweep{.beams = block.beams, .firings = 700}.stored(Stored::RingField), {.sensor = block});
        QCOMPARE(QList({image.model.width, int(image.counts.kept)}), QList({700, 1400}));
        VERIFY_REFUSED(load("c.yaml", "lasers:\n- vert_correction: -15\n"),
                       "line 2: a vert_correction of -15 is no elevation in radians");
        VERIFY_REFUSED(load("c.yaml", "lasers:\n- vert_correction: 0.1\nnum_lasers: 16\n"),
                       "num_lasers is 16");
        VERIFY_REFUSED(load("c.yaml", "lasers: [{"), "its YAML is wrong");
    }

    void hesaisTableIsReadAsPeopleSaveIt()
    {
        const SensorModel clean = load("a.csv", "Laser id,Elevation,Azimuth\n1,-2.5,8.7\n2,3.25,-1\n");
        QVERIFY((clean.beams == std::vector<Beam>{{3.25, 0, 1}, {-2.5, 0, 0}}));
        for (const char* text :
             {"\xEF\xBB\xBF\"Channel\",\"ELEVATION\",\"Azimuth\"\r\n1, -2.5, 8.7\r\n\r\n2,3.25,-1\r\n,,\r\n",
              "Channel;Azimuth;Elevation\n1;8,7;-2,5\n2;-1;3,25", "1\t-2.5\t8.7\n2\t3.25\t-1\n",
              "Azimuth,Elevation,Channel\r8.7,-2.5,1\r-1,3.25,2\r",
              "EEFF,1,1\nChannel,Elevation,Azimuth\n1,-2.5,8.7\n2,3.25,-1\n"})
            QVERIFY2(load("b.csv", text) == clean, text);
        VERIFY_REFUSED(load("c.csv", "Channel,Elevation,Azimuth\n1,,8.7\n"), "line 2");
        VERIFY_REFUSED(load("c.csv", "x,y,z\n1,2,3\n"), "line 1");
        VERIFY_REFUSED(load("c.csv", "Channel,Elevation,Azimuth\n"), "no channels");
    }

    void aRingFieldIsFollowedEvenByTheWrongGeneration()
    {
        const HallSweep sweep{.beams = SensorModel::preset("os1-64-gen1").beams, .firings = 1024};
        const ImageOptions options{.sensor = SensorModel::preset("os1-64")};
        QCOMPARE(imageOf(sweep.stored(Stored::RingField), options).counts.kept, 64 * 1024);
        for (const Stored how : {Stored::RingField, Stored::Firings}) {
            const std::string notes = notesOf(sweep.stored(how), options);
            QVERIFY2(notes.find("the preset os1-64-gen1 fits") != std::string::npos, notes.c_str());
            QCOMPARE(notesOf(sweep.stored(how), {.sensor = SensorModel::preset("os1-64-gen1")}), "");
        }
    }

    void tooFewColumnsAreMeasured()
    {
        const HallSweep sweep{.beams = SensorModel::preset("os1-32").beams, .firings = 2048};
        const std::string notes =
            notesOf(sweep.stored(Stored::RingField), {.sensor = SensorModel::preset("os1-32")});
        QVERIFY2(notes.find("1024 columns a turn, and the sweep about 2048 firings") != std::string::npos,
                 notes.c_str());
    }

    void evenRowsThatStayEmptyAreCounted()
    {
        const std::string notes = notesOf(cloudOf(sweepOf({{3}, {2}, {1}, {-9}}, 900)), {.height = 4});
        QVERIFY2(notes.find("2 of its 4 rows are empty") != std::string::npos &&
                     notes.find("beam rows would keep all") != std::string::npos,
                 notes.c_str());
    }

    void whereBeamsCrossAPointTakesTheNearest()
    {
        SensorModel sensor{.width = 1};
        sensor.setBeams({{2}, {0, 0.2}, {-2}});
        for (const double rhoM : {1.0, 3.0, 5.0, 7.0, 40.0}) {
            for (int row = 0; row < 3; ++row) {
                const Beam& beam = sensor.beams[row];
                QCOMPARE(imageOf(cloudOf({{rhoM, 0, beam.offsetM + rhoM * beam.slope()}}), {.sensor = sensor})
                             .pixels[0],
                         row);
            }
        }
    }
};

const bool calibrationListed = addSuite<CalibrationTest>("calibration", OnBoth);

} // namespace rangeloom::test

#include "CalibrationTest.moc"
