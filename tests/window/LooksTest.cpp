// The colours on the screen, and the pictures and images that the window exports.
#include "io/images/Npy.h"
#include "pipeline/live/Shading.h"
#include "tests/support/BoxWorld.h"
#include "tests/support/Program.h"
#include "tests/window/WindowDriver.h"
#include "ui/Text.h"

#include <QComboBox>
#include <QLineEdit>

namespace rangeloom::test {

class LooksTest : public QObject {
    Q_OBJECT

    Scratch m_folder;

    static int distanceBetween(QRgb a, QRgb b)
    {
        return std::max(
            {std::abs(qRed(a) - qRed(b)), std::abs(qGreen(a) - qGreen(b)), std::abs(qBlue(a) - qBlue(b))});
    }

    Path streetFile() const
    {
        return m_folder.writeCloud("street.pcd", BoxWorld::street().sweeps(weavingPath(1))[0]);
    }

private slots:
    void noColourOfAMapPassesForAnEmptyPixelOrARemovedPoint()
    {
        for (size_t map = 0; map < settings::colormap.names.size(); ++map) {
            for (const std::uint32_t colour : screenColours(Colormap(map)))
                QVERIFY(distanceBetween(colour, emptyColour) >= 40 &&
                        distanceBetween(colour, removedColour) >= 60);
        }
    }

    void theColoursAreSpreadOverWhereTheRangesAre()
    {
        WindowDriver driver;
        const Frame& frame = driver.open({streetFile()});
        std::array<double, 4> inQuarter{};
        for (const Texel& texel : readBack(frame.image)) {
            if (texel.range >= 0)
                ++inQuarter[std::min(3, int(4 * frame.imageLegend.scale.shareOf(texel.range)))];
        }
        for (const double points : inQuarter)
            VERIFY_NEAR(points / double(frame.counts.kept), 0.25, 0.125);
    }

    void aCloudOpensInItsOwnColoursIfItHasAny()
    {
        WindowDriver driver;
        for (const auto& [second, channel] : {std::pair(0x00ff00U, "rgb"), std::pair(0U, heightChannel)}) {
            const PointCloud cloud =
                cloudOf({{1, 2, 3}, {4, 5, 6}}, {fieldOf<std::uint32_t>("rgb", {0, second})});
            QCOMPARE(driver.open({m_folder.writeCloud("colours.pcd", cloud)}).viewLegend.channel, channel);
        }
    }

    void aShrunkImageKeepsLonePointsAndHasNoMoire()
    {
        // The upper row has one point in 100 columns, and the lower one a point in every second.
        PointList points;
        for (int column = 0; column < 8000; column += 2) {
            const double azimuthDeg = 180 - 360 * (column + 0.5) / 8000;
            points.push_back(pointToward(azimuthDeg, -2, 10));
            if (column % 100 == 50)
                points.push_back(pointToward(azimuthDeg, 2, 20));
        }
        WindowDriver driver;
        driver.open({m_folder.writeCloud("sparse.pcd", cloudOf(points))},
                    ImageOptions{.width = 8000, .height = 2, .fovUpDeg = 4, .fovDownDeg = -4});
        driver.window.views().rangeControls()->setLimits({0, 30});
        const QImage shown = driver.window.views().range()->grabFramebuffer();
        const auto isFilled = [&](int x) { return distanceBetween(shown.pixel(x, 2), emptyColour) > 40; };
        int lone = 0;
        for (int x = 1; x < shown.width(); ++x) {
            lone += isFilled(x) && !isFilled(x - 1);
            QVERIFY(distanceBetween(shown.pixel(x, shown.height() - 2), shown.pixel(0, shown.height() - 2)) <=
                    2);
        }
        QCOMPARE(lone, 80);
    }

    void aFigureIsShadedAsTheScreenIs()
    {
        WindowDriver driver;
        const Frame& frame = driver.open({streetFile()}, ImageOptions{.width = 1500});
        const auto shareDiffering = [](const QImage& screen, const Pixels& pixels) {
            double filled = 0, differing = 0;
            for (int i = 0; i < pixels.size(); ++i) {
                filled += pixels[i] != 0;
                differing +=
                    pixels[i] != 0 &&
                    distanceBetween(screen.pixel(i % screen.width(), i / screen.width()), pixels[i]) > 8;
            }
            return differing / filled;
        };
        const QImage range = driver.window.views().range()->grabFramebuffer();
        const SharedArray<Texel> image = readBack(frame.image), view = readBack(frame.view);
        QVERIFY(shareDiffering(range,
                               shadeImage({image.data(), 1500, frame.image.height},
                                          {frame.imageLegend.colouring({})}, {0, 0, 1500, frame.image.height},
                                          range.width(), range.height())) < 0.01);
        QVERIFY(shareDiffering(driver.window.views().cloud()->grabFramebuffer(),
                               shadeView({view.data(), frame.view.width, frame.view.height},
                                         {frame.viewLegend.colouring({})},
                                         lightingPxFor(frame.request.pointPx))) <
                0.15); // the sensor and the legend cover some
    }

    void aPngIsThePictureUnlessTheRangesAreAskedFor()
    {
        WindowDriver driver;
        driver.open({streetFile()});
        const DialogScript dialogs{DialogScript::naming(m_folder / "typed.png"),
                                   DialogScript::naming(m_folder / "ranges.png", "16-bit")};
        for (const auto& [name, format] : {std::pair("typed.png", QImage::Format_RGB32),
                                           std::pair("ranges.png", QImage::Format_Grayscale16)}) {
            driver.trigger("Export the range image");
            driver.settle();
            QCOMPARE(QImage(qtPath(m_folder / name)).format(), format);
        }
    }

    void aSequencesImagesAreThoseOfTheCommandLine()
    {
        const Scratch in, out;
        writeNumbered(in, BoxWorld::street().sweeps(weavingPath(4)));
        in.write("poses.txt", kittiRows(weavingPath(4)));
        WindowDriver driver;
        driver.open({in.path()});
        driver.trigger("Next scan");
        const auto valuesOf = [](const Path& path) {
            const Field values = readNpy(InputFile(path)).values;
            return std::string(values.data<char>(), values.bytes());
        };
        for (const std::string view : settings::view.names) {
            const auto chooseView = [&](QDialog& dialog) {
                dialog.findChild<QComboBox*>(settings::view.name)
                    ->setCurrentIndex(int(settings::view.parse(view)));
                if (auto* folder = dialog.findChild<QLineEdit*>("Images"))
                    folder->setText(qtPath(out / ("all-" + view)));
                driver.keepScreenshot(dialog.findChild<QLineEdit*>() ? "5-every-scan" : "5-one-scan");
                dialog.accept();
            };
            const DialogScript dialogs{chooseView, DialogScript::naming(out / (view + ".npy")), chooseView};
            driver.trigger("Export the range image");
            driver.settle();
            driver.trigger("Export an image of every scan");
            driver.settle();
            VERIFY_ENDS(runProgram({"project", in.path(), "--view", view, "-o", out / view}), 0, "");
            QVERIFY2(valuesOf(out / (view + ".npy")) == valuesOf(out / view / "000001.npy"), view.c_str());
            QVERIFY2(contentsOf(out / ("all-" + view) / "000003.npy") ==
                         contentsOf(out / view / "000003.npy"),
                     view.c_str());
        }
    }

    void aScreenOfAnotherScaleGetsPicturesOfItsOwnSize()
    {
        // No virtual display changes its scale, so this view is told that its screen has.
        struct MovedView : CloudView {
            int metric(PaintDeviceMetric wanted) const override
            {
                return CloudView::metric(wanted) * (wanted == PdmDevicePixelRatioScaled ? factor : 1);
            }
            int factor = 1;
        };
        WindowDriver driver;
        MovedView view;
        Viewport asked;
        connect(&view, &CloudView::viewportChanged, [&](const Viewport& port) { asked = port; });
        view.showDocument(driver.settle());
        const Viewport before = asked;
        view.factor = 2;
        QEvent moved(QEvent::ScreenChangeInternal);
        QApplication::sendEvent(&view, &moved);
        QVERIFY(before.width > 0);
        QCOMPARE(asked, (Viewport{before.camera, 2 * before.width, 2 * before.height, 2 * before.focalPx}));
    }
};

const bool looksListed = addSuite<LooksTest>("looks", OnBoth);

} // namespace rangeloom::test

#include "LooksTest.moc"
