// The real program's commands, their JSON and their exit statuses.
#include "tests/support/Fixtures.h"
#include "tests/support/Program.h"

#include <QJsonArray>

namespace rangeloom::test {

class CommandsTest : public QObject {
    Q_OBJECT

    Scratch m_folder;
    std::string m_backend = settings::backend.nameOf(backendUnderTest());

private slots:
    void projectCountsEveryPoint()
    {
        const Path cloud = m_folder.writeCloud("it's \"a\" $cloud.pcd",
                                               cloudOf({{5, 0, 0}, {10, 0, 0}, {1, 0, 9}, {NAN, 0, 0}}));
        const QJsonObject json =
            runProgram({"project", cloud, "-o", m_folder / "a.npy", "--width", "900", "--height", "64",
                        "--fov-up", "3", "--fov-down", "-25", "--backend", m_backend, "--json"})
                .json();
        for (const char* key : {"kept", "hidden", "outside", "invalid"})
            QCOMPARE(json[key].toInt(), 1);
        QCOMPARE(json["points"].toInt(), 4);
        QCOMPARE(json["width"].toInt(), 900);
        QCOMPARE(json["backend"].toString().toStdString(), m_backend);
        QVERIFY(json["timings_ms"]["project"].toDouble() > 0);
        QCOMPARE(runProgram({"unproject", m_folder / "a.npy", "-o", m_folder / "back.ply", "--json"})
                     .json()["points"]
                     .toInt(),
                 1);
    }

    void theCubeFillsTheSphereAt640By480()
    {
        const QJsonObject json =
            runProgram({"project", "--random", "20k", "--scene", "cube", "--pose", "-1,0,0,0,0,-90", "-o",
                        m_folder / "c.tif", "--backend", m_backend, "--json"})
                .json();
        QCOMPARE(QList({json["points"].toInt(), json["width"].toInt(), json["height"].toInt(),
                        json["outside"].toInt()}),
                 QList({20'000, 640, 480, 0}));
    }

    void infoGivesCountsBoundsAndFields()
    {
        const Path cloud = m_folder.writeCloud(
            "i.ply", cloudOf({{1, 2, 3}, {-4, 5, 6}, {NAN, 0, 0}}, {fieldOf<float>("a\"b", {1, 2, 3})}));
        const QJsonObject json = runProgram({"info", cloud, "--json"}).json();
        QCOMPARE(json["finite"].toInt(), 2);
        QCOMPARE(json["min"].toArray(), (QJsonArray{-4, 2, 3}));
        QCOMPARE(json["fields"].toArray(), (QJsonArray{"x", "y", "z", "a\"b"}));
    }

    void cudaThatCannotRunIsAnError()
    {

        const QJsonObject devices = runProgram({"devices", "--json"}).json();
        QCOMPARE(devices["backend"].toString(), devices["gpus"].toArray().isEmpty() ? "cpu" : "cuda");
        const Outcome outcome =
            Program({"project", "--random", "9", "-o", m_folder / "never.npy", "--backend", "cuda"}, {},
                    {{"CUDA_VISIBLE_DEVICES", "-1"}})
                .wait();
        VERIFY_ENDS(outcome, 1, "rangeloom: ");
        QVERIFY(!std::filesystem::exists(m_folder / "never.npy"));
    }

    void wrongUsageExitsWithTwo()
    {
        const auto project = [&](std::vector<std::string> more) {
            more.insert(more.begin(), {"project", "--random", "10"});
            return runProgram(more);
        };
        const std::string out = m_folder / "u.npy";
        VERIFY_ENDS(project({}), 2, "--output");
        VERIFY_ENDS(project({"-o", out, "--width", "0"}), 2, "--width takes a whole number");
        VERIFY_ENDS(project({"-o", out, "--fov-up", "3", "--fov-down", "25"}), 2, "must lie above");
        VERIFY_ENDS(project({"-o", out, "--pose", "1,2,3"}), 2, "six numbers");
        VERIFY_ENDS(project({"-o", out, "--sensor", "nothing"}), 2, "semantickitti");
        VERIFY_ENDS(project({"-o", m_folder / "u.jpg"}), 2, ".npy");
    }

    void messagesNameFlagsAndNotTheLibrarysOptions()
    {
        const std::string scan = m_folder.write("unclear.bin", bytesOf(1.f, 2.f, 3.f, 4.f, 5.f, 6.f));
        VERIFY_ENDS(runProgram({"info", scan}), 1, "--bin-floats settles it");
        VERIFY_ENDS(
            runProgram({"project", scan, "-o", m_folder / "a.npy", "--rows", "beams", "--height", "4"}), 2,
            "--rows beams takes its rows from the beams, so it goes with neither --height nor --fov-up");
        VERIFY_ENDS(runProgram({"project", "--drive", "2", "-o", m_folder / "d", "--frames", "5:6"}), 2,
                    "--frames takes none");
    }

    void badInputGetsOneLineNamingTheFile()
    {
        const Outcome outcome =
            runProgram({"project", m_folder.write("bad.pcd", "hello\n"), "-o", m_folder / "b.npy"});
        VERIFY_ENDS(outcome, 1, "bad.pcd: line 1");
        QCOMPARE(outcome.err.count('\n'), 1);
        VERIFY_ENDS(runProgram({"info", m_folder / "absent.pcd"}), 1, "absent.pcd: No such file");
        VERIFY_ENDS(runProgram({}), RANGELOOM_HAS_WINDOW ? 1 : 2,
                    RANGELOOM_HAS_WINDOW ? "needs a display" : "no window");
    }

    void noOutputReplacesAnInput()
    {
        const Path cloud = m_folder.writeCloud("keep.pcd", cloudOf({{1, 2, 3}}));
        const std::string before = contentsOf(cloud);
        std::filesystem::create_hard_link(cloud, m_folder / "link.pcd");
        VERIFY_ENDS(runProgram({"project", cloud, "-o", m_folder / "link.pcd"}), 1, "it is an input");
        QCOMPARE(contentsOf(cloud), before);
    }

    void aDriveIsSimulatedMergedAndCleaned()
    {
        const std::string drive = m_folder / "drive";
        VERIFY_ENDS(runProgram({"simulate", "--drive", "6", "-o", drive}), 0, "");
        const QJsonObject merged =
            runProgram({"merge", drive, "-o", m_folder / "map.pcd", "--frames", "1:5", "--json"}).json();
        const QJsonObject cleaned = runProgram({"clean", drive, "-o", m_folder / "clean", "--frames", "1:5",
                                                "--backend", m_backend, "--json"})
                                        .json();
        QCOMPARE(cleaned["static"].toInt() + cleaned["dynamic"].toInt(), merged["written"].toInt());
        QVERIFY(cleaned["SA"].toDouble() > 99);
        QCOMPARE(namesIn(m_folder / "clean/labels"), "000001.label 000002.label 000003.label 000004.label");
        VERIFY_ENDS(runProgram({"clean", drive, "-o", drive}), 1, "it is an input");
        VERIFY_ENDS(runProgram({"clean", drive, "-o", m_folder / "clean", "--frames", "0:3"}), 1,
                    "this run leaves out");
        VERIFY_ENDS(runProgram({"clean", "--drive", "6", "--vote", "30%", "-o", drive}), 1,
                    "it holds classes");
        std::filesystem::remove_all(drive + "/labels");
        VERIFY_ENDS(runProgram({"clean", drive + "/velodyne", "-o", drive}), 1, "read as the truth");
    }

    void theBenchmarkTimesEveryStageAndChecksItsBaselines()
    {
        const QJsonObject json = runProgram({"bench", "--sizes", "20k", "--clouds", "map", "--backend",
                                             m_backend, "-o", m_folder / "b.csv", "--json"})
                                     .json();
        QMap<QString, QJsonValue> stages;
        for (const auto& row : json["results"].toArray())
            stages[row.toObject()["stage"].toString()] = row;
        for (const char* stage :
             {"generate", "bounds", "floor", "project", "copy to host", "textbook", "sort"})
            QVERIFY2(stages.value(stage)["median_ms"].toDouble() > 0, stage);
        QCOMPARE(stages.value("sort")["agreement"].toDouble(), 1.0);
        QVERIFY(contentsOf(m_folder / "b.csv").starts_with("cloud,points,backend,stage,median_ms"));
    }
};

const bool commandsListed = addSuite<CommandsTest>("commands", OnBoth);

} // namespace rangeloom::test

#include "CommandsTest.moc"
