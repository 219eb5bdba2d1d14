// Three whole jobs, done in the real window through its controls and dialogs.
#include "io/clouds/Labels.h"
#include "tests/support/LabelledScene.h"
#include "tests/support/Program.h"
#include "tests/window/WindowDriver.h"
#include "ui/Text.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QTreeWidget>

namespace rangeloom::test {

class JobsTest : public QObject {
    Q_OBJECT

    static constexpr QSize laptop{1366, 768};

    static std::string labelFileOf(const std::vector<std::uint32_t>& labels)
    {
        return {reinterpret_cast<const char*>(labels.data()), 4 * labels.size()};
    }

private slots:
    void aRoomLosesItsCeilingIsMeasuredAndBecomesAFigure()
    {
        // 14 by 8 m and 2.8 m high, with a table, scanned from 1.4 m above the middle of its floor.
        LabelledScene room = LabelledScene::room();
        room.parts.push_back({{{2, 1, 0}, {4, 2, 0.8}}});
        room.poses = {Pose::fromEuler({0, 0, 1.4}, {})};
        room.beams = evenBeams(200, 85, -85);
        PointCloud scan = room.scans()[0];
        scan.fields.clear();
        const Scratch folder;
        const Path file = folder.writeCloud("room.pcd", scan);
        const std::string stored = contentsOf(file);
        std::int64_t ofCeiling = 0;
        for (std::int64_t i = 0; i < scan.size; ++i)
            ofCeiling += scan.point(i).z > 1;

        WindowDriver driver;
        driver.window.resize(laptop);
        driver.keepScreenshot("0-first");
        driver.open({file});
        driver.keepScreenshot("1-opened");
        const auto highestShown = [&] {
            float highest = -INFINITY;
            for (const Texel& texel : readBack(driver.settle().view))
                highest = std::max(highest, texel.range < 0 ? highest : bitCast<float>(texel.value));
            return highest;
        };
        VERIFY_NEAR(highestShown(), 1.4, 0.05);
        driver.trigger("Clip");
        driver.type("z to", "1");
        VERIFY_NEAR(highestShown(), 0.99, 0.01);
        QCOMPARE(driver.settle().pointsNotShown, 0);
        driver.click("clip the image");
        QCOMPARE(driver.settle().pointsNotShown, ofCeiling);
        driver.keepScreenshot("1-clipped");

        driver.trigger("Measure");
        driver.lookFrom({{0, 0, -0.5}, 90, 50, 17});
        driver.clickOn({-6, 4, -0.5});
        driver.keepScreenshot("1-measuring");
        const Measurement wall = driver.clickOn({6, 4, 0.5}).request.edits.measurements.at(0);
        VERIFY_NEAR(wall.horizontalM(), 12, 0.15);
        VERIFY_NEAR(wall.verticalM(), 1, 0.15);
        QCOMPARE(driver.find<QTreeWidget>("measurements")->topLevelItem(0)->text(0),
                 qtFormat("{:.3f} m", std::hypot(wall.horizontalM(), wall.verticalM())));
        driver.keepScreenshot("1-measured");

        const DialogScript dialogs{[&](QDialog& dialog) {
                                       driver.choose("FigureOptions::views", "both");
                                       driver.type("figure width", "1500");
                                       driver.type("figure height", "1000");
                                       driver.settle();
                                       QVERIFY(dialog.isVisible());
                                       QVERIFY(!driver.find<QLabel>("preview")->pixmap().isNull());
                                       driver.keepScreenshot("1-figure");
                                       driver.click("Copy as options");
                                       dialog.accept();
                                   },
                                   DialogScript::naming(folder / "figure.png")};
        driver.trigger("Export a figure");
        driver.settle();
        const QImage figure(qtPath(folder / "figure.png"));
        QCOMPARE(figure.size(), QSize(1500, 1000));
        QCOMPARE(figure.pixelColor(2, 2), Qt::white);
        QVERIFY(figure.pixelColor(750, 350).hsvSaturation() > 50 ||
                figure.pixelColor(850, 400).hsvSaturation() > 50);
        QCOMPARE(contentsOf(file), stored);

        // The options that it copied draw the same with no display, but for the rounding of the camera.
        std::vector<std::string> command{"render", file, "-o", folder / "again.png"};
        for (const QString& word : QProcess::splitCommand(QGuiApplication::clipboard()->text()))
            command.push_back(word.toStdString());
        VERIFY_ENDS(runProgram(command), 0, "");
        const QImage again(qtPath(folder / "again.png"));
        QCOMPARE(again.size(), figure.size());
        int differing = 0;
        for (int y = 0; y < figure.height(); ++y) {
            for (int x = 0; x < figure.width(); ++x)
                differing += std::abs(qGray(figure.pixel(x, y)) - qGray(again.pixel(x, y))) > 8;
        }
        QVERIFY2(differing < 15'000, qPrintable(QString::number(differing)));
    }

    void aDriveIsSnappedCleanedCorrectedAndSaved()
    {
        // Most scans see through a glass shelter, so that cleaning takes it for something that moved.
        LabelledScene street = LabelledScene::street();
        street.poses.resize(16);
        street.addCar(-20, -3, 2);
        std::vector<PointCloud> scans = street.scans();
        street.parts.push_back({{{-10, 5, 0.3}, {-7, 6, 2.4}}, ScenePart::Tested});
        std::copy_n(street.scans().begin(), 5, scans.begin());
        std::vector<Pose> poses = street.poses;
        poses[9].position.y += 0.5;
        const Scratch in, out;
        writeNumbered(in, scans);
        in.write("poses.txt", kittiRows(poses));
        const auto movingShareOf = [&](const Path& results, int label) {
            double points = 0, moving = 0;
            for (size_t scan = 0; scan < scans.size(); ++scan) {
                const SharedArray<std::uint16_t> saved =
                    readClasses(results / "labels" / (numberedName(std::int64_t(scan)) + ".label"));
                for (std::int64_t i = 0; i < saved.size(); ++i) {
                    points += scans[scan].fields[0].at(i) == label;
                    moving += scans[scan].fields[0].at(i) == label && saved[i] == 251;
                }
            }
            return moving / points;
        };

        WindowDriver driver;
        driver.window.resize(laptop);
        driver.open({in.path()});
        driver.click("Worst");
        QCOMPARE(driver.settle().request.scan, 9);
        driver.keepScreenshot("2-worst");
        driver.click("Snap to the map");
        VERIFY_NEAR(distanceBetween(driver.settle().plan.pose, street.poses[9]), 0, 0.03);
        driver.find<QWidget>("Cleaning")->raise();
        driver.click("Remove what moved");
        driver.settle();
        driver.window.saver().saveCleaning(out / "plain", CleanOutput::Map);
        driver.settle();
        QVERIFY(movingShareOf(out / "plain", ScenePart::Tested) > 0.9);

        driver.trigger("Correct");
        const std::int64_t removed = driver.lookFrom({{-8, 2, 1}, 70, 30, 22}).removedPoints;
        driver.keepScreenshot("2-cleaned");
        QVERIFY(driver.clickOn({-8.5, 5, 1.7}).removedPoints < removed);
        QVERIFY(driver.window.isWindowModified());
        driver.keepScreenshot("2-corrected");

        {
            const DialogScript declining{DialogScript::naming(out / "plain"),
                                         DialogScript::pressing(QMessageBox::No)};
            driver.click("Save the cleaning…");
            driver.settle();
            QVERIFY(declining.isDone() && movingShareOf(out / "plain", ScenePart::Tested) > 0.9);
        }

        // Closing asks, and saves both the poses and the corrections.
        const DialogScript dialogs{[&](QDialog& dialog) {
                                       driver.keepScreenshot("2-unsaved");
                                       DialogScript::pressing(QMessageBox::Save)(dialog);
                                   },
                                   DialogScript::naming(out / "poses.txt"),
                                   DialogScript::naming(out / "corrected")};
        std::filesystem::create_directory(out / "corrected");
        driver.window.close();
        QTRY_VERIFY_WITH_TIMEOUT(!driver.window.isVisible(), 60'000);
        QVERIFY(dialogs.isDone());
        QVERIFY(movingShareOf(out / "corrected", ScenePart::Tested) < 0.01);
        QVERIFY(movingShareOf(out / "corrected", ScenePart::Car) > 0.8);
        QCOMPARE(movingShareOf(out / "corrected", ScenePart::Car),
                 movingShareOf(out / "plain", ScenePart::Car));
        QVERIFY(readCloud(out / "corrected/static.pcd").size() > readCloud(out / "plain/static.pcd").size());
        QCOMPARE(contentsOf(in / "poses.txt"), kittiRows(poses));
    }

    void theWorstClassIsFoundAndItsErrorsShowInBothViews()
    {
        LabelledScene street = LabelledScene::street();
        street.poses = {Pose::fromEuler({0, 0, 1.7}, {})};
        street.beams = evenBeams(48, 10, -25);
        street.parts[0].label = ScenePart::Class(40); // road
        street.addCar(9, 3, 0);
        street.addWalker(6, -3, 0);
        PointCloud scan = street.scans()[0];
        const std::vector<std::uint32_t> labels = scan.fields[0].values<std::uint32_t>();
        scan.fields.clear();

        // The walker's legs are taken for road, and a piece of a house for a person.
        std::vector<std::uint32_t> predicted = labels;
        std::int64_t found = 0, missed = 0, mistaken = 0;
        for (std::int64_t i = 0; i < scan.size; ++i) {
            const glm::dvec3 point = scan.point(i);
            if (labels[i] == ScenePart::Walker)
                ++((predicted[i] = point.z < -0.9 ? 40 : 30) == 30 ? found : missed);
            else if (labels[i] == ScenePart::Car)
                predicted[i] = 10;
            else if (labels[i] == ScenePart::Surroundings && point.y < 0 && std::abs(point.x - 12) < 0.5)
                predicted[i] = 30, ++mistaken;
        }
        const Scratch folder;
        folder.write("scan.label", labelFileOf(labels));
        const Path file = folder.writeCloud("scan.pcd", scan);

        WindowDriver driver;
        driver.window.resize(laptop);
        driver.open({file});
        driver.click("Labels");
        QVERIFY(countOf(readBack(driver.settle().image), 0xff00ff) > 1000); // SemanticKITTI's road
        driver.keepScreenshot("3-labels");
        const Pose camera = driver.lookFrom({{7, -2, -1}, 340, 25, 16}).request.viewport.camera;
        driver.drop(folder.write("network/scan.label", labelFileOf(predicted)));
        QCOMPARE(driver.settle().request.viewport.camera, camera);
        driver.keepScreenshot("3-errors");
        auto* table = driver.find<QTreeWidget>("classes");
        QTreeWidgetItem* worst = table->topLevelItem(0);
        QCOMPARE(worst->text(0), "person");
        QCOMPARE(worst->text(2),
                 qtFormat("{:.1f}", 100.0 * double(found) / double(found + missed + mistaken)));

        driver.click("worst class");
        const Frame frame = driver.settle();
        QCOMPARE(frame.counts.hidden, 0); // so the image has every point
        QCOMPARE(frame.viewLegend.key.at(1).name, "person, missed");
        const SharedArray<Texel> image = readBack(frame.image), view = readBack(frame.view);
        const std::array expected{found, missed, mistaken};
        for (size_t kind = 0; kind < expected.size(); ++kind) {
            QCOMPARE(countOf(image, frame.imageLegend.key[kind].colour), expected[kind]);
            QVERIFY(countOf(view, frame.viewLegend.key[kind].colour) > 50);
        }
        driver.keepScreenshot("3-worst");

        driver.click("Labels");
        table->findItems("road", Qt::MatchExactly).at(0)->setCheckState(0, Qt::Unchecked);
        QCOMPARE(driver.settle().pointsNotShown, std::ranges::count(labels, 40U));
        QCOMPARE(countOf(readBack(driver.settle().view), 0xff00ff), 0);
        driver.keepScreenshot("3-hidden");
        driver.trigger("Undo");
        QCOMPARE(driver.settle().pointsNotShown, 0);
    }
};

const bool jobsListed = addSuite<JobsTest>("jobs", OnBoth);

} // namespace rangeloom::test

#include "JobsTest.moc"
