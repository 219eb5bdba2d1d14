// rangeloom render, as a process with no display.
#include "tests/support/BoxWorld.h"
#include "tests/support/Program.h"
#include "ui/Text.h"

#include <QImage>

namespace rangeloom::test {

class RenderCommandTest : public QObject {
    Q_OBJECT

    Scratch m_folder;
    // Red and green, 2 m apart across a camera that looks along x.
    Path m_two = m_folder.writeCloud(
        "two.pcd", cloudOf({{10, 1, 0}, {10, -1, 0}}, {fieldOf<std::uint32_t>("rgb", {0xff0000, 0x00ff00})}));

    Outcome render(const Path& input, const Path& output, std::vector<std::string> more) const
    {
        more.insert(more.begin(),
                    {"render", input, "-o", m_folder / output, "--backend", testBackend().name()});
        return runProgram(more);
    }

    QImage figure(std::vector<std::string> more) const
    {
        more.insert(more.end(), {"--camera", "10,0,0,0,0,12", "--size", "600x400", "--point-size", "5"});
        const Outcome outcome = render(m_two, "figure.png", more);
        if (outcome.status != 0)
            fail("{}", outcome.err.toStdString());
        return QImage(qtPath(m_folder / "figure.png"));
    }

    static int pixelsUnlike(const QImage& image, const QColor& background)
    {
        int count = 0;
        for (int i = 0; i < image.width() * image.height(); ++i)
            count += image.pixelColor(i % image.width(), i / image.width()) != background;
        return count;
    }

private slots:
    void pointsLieWhereTheCameraPutsThem()
    {
        // The focal length is 1.2 heights, so a metre at 12 m is 40 pixels.
        const QImage bare = figure({"--without", "all"});
        QCOMPARE(bare.pixelColor(260, 200), Qt::red);
        QCOMPARE(bare.pixelColor(340, 200), Qt::green);
        QCOMPARE(pixelsUnlike(bare, Qt::white), 2 * 25);
        QCOMPARE(pixelsUnlike(figure({"--without", "all", "--background", "clear"}), Qt::transparent),
                 2 * 25);
        QCOMPARE(pixelsUnlike(figure({"--without", "all", "--clip", "-inf,0,-inf,inf,inf,inf"}), Qt::white),
                 25);
        QVERIFY(figure({"--background", "dark"}).pixelColor(0, 0).value() < 40);
    }

    void eachDecorationCanBeLeftOut()
    {
        const std::vector<std::string> height{"--channel", "height", "--pose", "10,0,2,0,0,0"};
        const int all = pixelsUnlike(figure(height), Qt::white);
        for (const char* name : {"axes", "colorbar", "scalebar", "sensor"}) {
            std::vector<std::string> without = height;
            without.insert(without.end(), {"--without", name});
            QVERIFY2(pixelsUnlike(figure(without), Qt::white) < all - 100, name);
        }
    }

    void aYamlColoursTheLabelsOfFiguresAndOfPictures()
    {
        const Path labels = m_folder.write("classes/two.label", bytesOf(10U, 48U));
        const Path yaml = m_folder.write("colours.yaml", "color_map: {10: [30, 20, 10]}");
        const std::vector<std::string> options{"--labels", labels, "--label-map", yaml, "--channel", "label"};
        std::vector<std::string> bare = options;
        bare.insert(bare.end(), {"--without", "all"});
        const QImage drawn = figure(bare);
        QCOMPARE(drawn.pixelColor(260, 200), QColor(10, 20, 30));
        QCOMPARE(drawn.pixelColor(340, 200), QColor(75, 0, 75)); // SemanticKITTI's sidewalk
        const Path hex = m_folder.write("hex.yaml", "color_map: {48: '#4b00Ff'}");
        QCOMPARE(figure({"--labels", labels, "--label-map", hex, "--channel", "label", "--without", "all"})
                     .pixelColor(340, 200),
                 QColor(0x4b, 0, 0xff));
        std::vector<std::string> command{"project",    m_two,  "-o",      m_folder / "labels.png",
                                         "--colormap", "grey", "--width", "2",
                                         "--height",   "1"};
        command.insert(command.end(), options.begin(), options.end());
        VERIFY_ENDS(runProgram(command), 0, "");
        QCOMPARE(QImage(qtPath(m_folder / "labels.png")).pixelColor(0, 0), QColor(10, 20, 30));
    }

    void aSequenceGivesNumberedFrames()
    {
        const Scratch in;
        writeNumbered(in, BoxWorld::street().sweeps(weavingPath(4)));
        in.write("poses.txt", kittiRows(weavingPath(4)));
        QCOMPARE(render(in.path(), "film", {"--size", "320x300", "--show", "both", "--json"})
                     .json()["written"]
                     .toInt(),
                 4);
        QVERIFY(contentsOf(m_folder / "film/000000.png") != contentsOf(m_folder / "film/000001.png"));
        VERIFY_ENDS(render(in.path(), "film/part.png", {"--size", "320x300", "--frames", "2:4"}), 0, "");
        VERIFY_ENDS(render(in.path(), "film/one.png", {"--size", "320x300", "--scan", "2"}), 0, "");
        QCOMPARE(namesIn(m_folder / "film"),
                 "000000.png 000001.png 000002.png 000003.png one.png part_000002.png part_000003.png");
    }

    void whatCannotBeDrawnIsRefused()
    {
        VERIFY_ENDS(render(m_two, "a.jpg", {}), 2, "ends in .png");
        VERIFY_ENDS(render(m_two, "a.png", {"--size", "16000x16000"}), 2, "past the limit");
        VERIFY_ENDS(render(m_two, "a.png", {"--channel", "intensity"}), 1, "choose one of height");
        VERIFY_ENDS(render(m_two, "a.png", {"--scan", "1"}), 2, "one cloud");
        VERIFY_ENDS(render(m_two, "a.png", {"--clip", "2,1"}), 2, "--clip takes the lowest");
        VERIFY_ENDS(render(m_two, "a.png", {"--show", "image", "--layer", "2"}), 2, "no layer 2");
        QVERIFY(!std::filesystem::exists(m_folder / "a.png"));
        VERIFY_ENDS(render(m_two, "bare.png", {"--clip", "5,6"}), 0, "no point is in sight");
    }
};

const bool renderCommandListed = addSuite<RenderCommandTest>("render", OnBoth);

} // namespace rangeloom::test

#include "RenderCommandTest.moc"
