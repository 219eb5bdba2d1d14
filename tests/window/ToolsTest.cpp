// Pinning, selecting, hiding and undoing in the window, and its shortcuts.
#include "tests/support/BoxWorld.h"
#include "tests/window/WindowDriver.h"
#include "ui/Text.h"

#include <QClipboard>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QSignalSpy>

#include <numeric>

namespace rangeloom::test {

class ToolsTest : public QObject {
    Q_OBJECT

    Scratch m_folder;
    const PointList m_points = randomPoints(1, 20'000, 10);
    const ImageOptions m_sphere{.width = 360, .height = 180, .fovUpDeg = 90, .fovDownDeg = -90};
    Path m_file;

    static PointBits selectedIn(const Frame& frame)
    {
        return frame.request.edits.selected.of(frame.request.part());
    }

private slots:
    void initTestCase()
    {
        std::vector<std::int32_t> numbers(m_points.size());
        std::iota(numbers.begin(), numbers.end(), 0);
        m_file = m_folder.writeCloud("cloud.pcd", cloudOf(m_points, {fieldOf("number", numbers)}));
    }

    void aToolsControlsShowOnlyWhileItIsChosen()
    {
        WindowDriver driver;
        const QSize size = driver.window.views().cloud()->size();
        QVERIFY(driver.find<QDockWidget>("Tool")->isHidden());
        driver.press(Qt::Key_C);
        QVERIFY(driver.find<QWidget>("z to")->isVisible() && !driver.find<QWidget>("x to")->isVisible());
        driver.click("Box");
        driver.type("x to", "10");
        QVERIFY(driver.find<QWidget>("x to")->isVisible());
        QCOMPARE(driver.window.views().cloud()->size(), size);
        driver.keepScreenshot("4-box");
        driver.press(Qt::Key_Escape);
        QVERIFY(driver.find<QDockWidget>("Tool")->isHidden());
    }

    void aClickPinsAReadOutThatCanBeCopied()
    {
        WindowDriver driver;
        driver.open({m_folder.writeCloud("two.pcd", cloudOf({{4, 3, 1}, {-4, -3, -1}}))},
                    ImageOptions{.width = 36, .height = 18, .fovUpDeg = 90, .fovDownDeg = -90});
        driver.trigger("Fit the cloud");
        driver.clickOn({4, 3, 1});
        driver.press(QKeySequence::Copy);
        QVERIFY(QGuiApplication::clipboard()->text().contains("x 4.000   y 3.000   z 1.000 m"));
        WindowDriver::hover(driver.window.views().range(), {2, 2});
        QTRY_VERIFY(driver.window.views().cloud()->readout().startsWith("no return, at row"));
        driver.keepScreenshot("4-pinned");
        QVERIFY(driver.window.tools().pinned());
        driver.press(Qt::Key_Escape);
        QVERIFY(!driver.window.tools().pinned());

        // One end in each view.
        driver.trigger("Measure");
        driver.clickOn({4, 3, 1});
        const Pick first = driver.window.tools().pinned().value();
        RangeCanvas* range = driver.window.views().range();
        driver.clickAt(range,
                       range->images().toArea({(first.column + 18.5) / 36, (17.5 - first.row) / 18}, 0));
        driver.press(QKeySequence::Copy);
        driver.window.saver().exportFigure(m_folder / "measured.png", {});
        driver.settle();
        QVERIFY(driver.window.isWindowModified()); // neither is a file of the numbers
        const DialogScript dialogs{DialogScript::naming(m_folder / "measured.csv")};
        driver.click("save measurements");
        driver.settle();
        QCOMPARE(contentsOf(m_folder / "measured.csv"),
                 "distance,horizontal,vertical,x1,y1,z1,x2,y2,z2\n10.1980,10.0000,2.0000,4.0000,3.0000,1."
                 "0000,-4.0000,-3.0000,-1.0000\n");
        QVERIFY(!driver.window.isWindowModified());
    }

    void aPinHasEveryFieldAndGoesWhenItIsNoLongerTrue()
    {
        std::vector<Field> fields;
        for (const char* name : {"a", "b", "c", "d", "e"})
            fields.push_back(fieldOf<float>(name, {7, 8}));
        WindowDriver driver;
        driver.open({m_folder.writeCloud("five.pcd", cloudOf({{4, 3, 1}, {-4, -3, -1}}, fields))}, m_sphere);
        driver.trigger("Fit the cloud");
        driver.clickOn({4, 3, 1});
        driver.press(QKeySequence::Copy);
        QVERIFY(QGuiApplication::clipboard()->text().endsWith("a 7, b 7, c 7, d 7\ne 7"));
        driver.lookFrom({{0, 0, 0}, 30, 30, 20});
        QVERIFY(driver.window.tools().pinned());
        driver.window.session().moveSensor(Pose::fromEuler({2, 0, 0}, {}));
        driver.settle();
        QVERIFY(!driver.window.tools().pinned());
    }

    void aCommaIsADecimalPointUnlessItPartsThousands()
    {
        WindowDriver driver;
        driver.trigger("Clip");
        driver.type("z to", "0,5");
        QCOMPARE(driver.settle().request.edits.clip.value().high.z, 0.5);
        driver.type("z to", "-1,250");
        QCOMPARE(driver.settle().request.edits.clip.value().high.z, -1.25);
        driver.type("ImageOptions::width", "1,200");
        QCOMPARE(driver.settle().image.width, 1200);
        driver.type("ImageOptions::maxRangeM", "1,200.5");
        QCOMPARE(driver.settle().plan.model.maxRangeM, 1200.5);
    }

    void aHiddenClassIsNotAmongTheRestThatIsSaved()
    {
        WindowDriver driver;
        driver.open(
            {m_folder.writeCloud("classes.pcd", cloudOf({{4, 3, 1}, {-4, -3, -1}, {1, 5, 0}},
                                                        {fieldOf<std::uint16_t>("label", {10, 40, 10})}))});
        driver.window.editor().edit("hiding", [](Edits& edits) { edits.hiddenClasses = {40}; });
        const DialogScript dialogs{DialogScript::naming(m_folder / "cars.pcd")};
        driver.trigger("Save the points that are not hidden");
        driver.settle();
        QCOMPARE(readCloud(m_folder / "cars.pcd").size(), 2);
        QCOMPARE(driver.press(tr("Ctrl+H")).pointsNotShown, 0);
    }

    void aRectangleInTheImageTakesItsDirectionsAndShowsInBothViews()
    {
        WindowDriver driver;
        driver.open({m_file}, m_sphere);
        driver.trigger("Select");
        RangeCanvas* range = driver.window.views().range();
        const QPointF middle(range->width() / 2.0, range->height() / 2.0);
        WindowDriver::drag(range, {-5, -5}, middle); // left and up
        const Frame frame = driver.settle();
        for (std::int64_t i = 0; i < std::ssize(m_points); ++i)
            QCOMPARE(selectedIn(frame).has(i), m_points[i].y > 0 && m_points[i].z > 0);
        QVERIFY(countOf(readBack(frame.image), selectedColour) > 1000 &&
                countOf(readBack(frame.view), selectedColour) > 1000);

        WindowDriver::dragAlong(range, {{-5, -5}, {middle.x() / 2, 2 * middle.y()}},
                                Qt::ControlModifier); // behind
        driver.settle();
        const DialogScript dialogs{DialogScript::naming(m_folder / "octant.ply")};
        driver.click("save selection");
        driver.settle();
        const Cloud saved = readCloud(m_folder / "octant.ply");
        QCOMPARE(saved.size(), std::ranges::count_if(m_points, [](const glm::dvec3& p) {
                     return p.x > 0 && p.y > 0 && p.z > 0;
                 }));
        const std::vector<double> numbers = saved.field("number");
        for (std::int64_t i = 0; i < saved.size(); ++i)
            QVERIFY(glm::distance(toGlm(saved.point(i)), m_points[size_t(numbers[i])]) < 1e-5);
    }

    void aLassoInTheViewIsHiddenKeptAndUndone()
    {
        WindowDriver driver;
        driver.open({m_file}, m_sphere);
        driver.trigger("Select");
        driver.click("Lasso");
        CloudView* view = driver.window.views().cloud();
        const QPolygonF lasso({{150, 40}, {450, 60}, {300, 150}, {430, 300}, {180, 260}});
        WindowDriver::dragAlong(view, lasso);
        const PointBits selected = selectedIn(driver.settle());
        std::int64_t differing = 0;
        for (std::int64_t i = 0; i < std::ssize(m_points); ++i)
            differing +=
                selected.has(i) != lasso.containsPoint(view->placeOf(m_points[i]).value(), Qt::WindingFill);
        QVERIFY(selected.count() > 3000 &&
                differing < selected.count() / 50); // those in the pixels of its edge
        driver.keepScreenshot("4-selected");

        QCOMPARE(driver.press(Qt::Key_H).pointsNotShown, selected.count());
        QCOMPARE(driver.settle().counts.invalid, 0);
        QCOMPARE(selectedIn(driver.press(QKeySequence::Undo)), selected);
        QCOMPARE(driver.press(tr("Shift+H")).counts.points(), selected.count());
        driver.press(QKeySequence::Undo);
        QVERIFY(selectedIn(driver.press(QKeySequence::Undo)).empty()); // the whole drag was one step
        QVERIFY(!driver.window.isWindowModified());
        driver.press(tr("Ctrl+Shift+Z"));
        QCOMPARE(driver.press(tr("Ctrl+Shift+Z")).counts.points(), selected.count());

        const DialogScript dialogs{
            DialogScript::pressing(QMessageBox::Cancel), DialogScript::pressing(QMessageBox::Save),
            [&](QDialog& dialog) { dialog.reject(); }, DialogScript::pressing(QMessageBox::Save),
            DialogScript::naming(m_folder / "kept.pcd")};
        for (int attempt = 0; attempt < 3; ++attempt) {
            QVERIFY(!driver.settle().request.document->scene);
            driver.window.session().generate({Scene::Cube, 1000});
        }
        QVERIFY(driver.settle().request.document->scene && dialogs.isDone());
        QCOMPARE(readCloud(m_folder / "kept.pcd").size(), selected.count());
    }

    void editsOutlastNewLabelsAndADoubleClick()
    {
        WindowDriver driver;
        driver.open({m_file}, m_sphere);
        driver.trigger("Select");
        CloudView* view = driver.window.views().cloud();
        WindowDriver::drag(view, {100, 50}, {400, 300});
        const PointBits selected = selectedIn(driver.settle());
        QTest::mouseClick(view, Qt::LeftButton);
        QTest::mouseDClick(view, Qt::LeftButton);
        driver.drop(m_folder.write("other/cloud.label", std::string(4 * m_points.size(), '\0')));
        QVERIFY(driver.settle().request.document->classes && !selected.empty());
        QCOMPARE(selectedIn(driver.settle()), selected);
        QVERIFY(selectedIn(driver.press(QKeySequence::Undo)).empty());
    }

    void theFewPointsThatAClipLeavesGetAllTheColours()
    {
        WindowDriver driver;
        driver.window.session().generate({Scene::Cube, 500'000});
        const Box all = driver.settle().bounds;
        const glm::dvec3 corner = all.low + 0.06 * (all.high - all.low);
        driver.window.editor().edit("clipping", [&](Edits& edits) { edits.clip = ClipBox{all.low, corner}; });
        const ColourLimits limits = driver.settle().viewLegend.scale.limits();
        VERIFY_NEAR((limits.high - limits.low) / (corner.z - all.low.z), 1, 0.1);
    }

    void noInputIsReplaced()
    {
        WindowDriver driver;
        driver.open({m_file}, m_sphere);
        const std::string stored = contentsOf(m_file);
        driver.window.saver().savePoints(m_file, ChosenPoints::NotHidden, 0);
        driver.settle();
        QVERIFY2(driver.window.banner().text().contains("input"), qPrintable(driver.window.banner().text()));
        QCOMPARE(contentsOf(m_file), stored);
    }

    void eachImageOfASequenceSelectsItsOwnPoints()
    {
        const Scratch in;
        const std::vector<Pose> path = weavingPath(4);
        const std::vector<PointCloud> scans = BoxWorld::street().sweeps(path);
        writeNumbered(in, scans);
        in.write("poses.txt", kittiRows(path));
        WindowDriver driver;
        driver.open({in.path()});
        driver.trigger("Next scan");
        driver.trigger("Select");
        RangeCanvas* range = driver.window.views().range();
        const QRect ofScan = range->images().areaOf(ScanBand);
        driver.settle();
        WindowDriver::drag(range, {-5, -5}, ofScan.bottomRight() + QPoint(5, 2));
        QCOMPARE(driver.settle().selectedPoints, scans[1].size);
        driver.window.saver().savePoints(m_folder / "one.pcd", ChosenPoints::Selected, 0);
        driver.settle();
        QVERIFY(glm::distance(toGlm(readCloud(m_folder / "one.pcd").point(7)), path[1] * scans[1].point(7)) <
                1e-4);
        driver.press(Qt::Key_H);
        QCOMPARE(driver.press(Qt::Key_Period).pointsNotShown, scans[1].size);
    }

    void everyShortcutWorksWhileANumberFieldHasTheFocus()
    {
        WindowDriver driver;
        auto* field = driver.find<QDoubleSpinBox>("ImageOptions::width");
        QSet<QKeySequence> seen;
        for (QAction* action : driver.window.findChildren<QAction*>()) {
            const QKeySequence keys = action->shortcut();
            if (keys.isEmpty() || keys == Qt::Key_Period || keys == Qt::Key_Comma) // which are for typing
                continue;
            QVERIFY2(!seen.contains(keys), qPrintable(keys.toString()));
            seen << keys;
            action->disconnect(SIGNAL(triggered(bool)));
            action->setVisible(true);
            action->setEnabled(true);
            const QSignalSpy triggered(action, &QAction::triggered);
            field->setFocus(Qt::MouseFocusReason);
            driver.press(keys);
            QVERIFY2(triggered.size() == 1, qPrintable(keys.toString()));
        }
        QVERIFY(seen.size() >= 25);
    }

    void whatWasTypedCountsWhenAShortcutFollows()
    {
        WindowDriver driver;
        auto* field = driver.find<QDoubleSpinBox>("ImageOptions::width");
        field->setFocus();
        field->selectAll();
        QTest::keyClicks(field, "321");
        const DialogScript dialogs{DialogScript::naming(m_folder / "typed.png")};
        driver.press(tr("Ctrl+E"));
        QCOMPARE(QImage(qtPath(m_folder / "typed.png")).width(), 321);
    }
};

const bool toolsListed = addSuite<ToolsTest>("tools", OnBoth);

} // namespace rangeloom::test

#include "ToolsTest.moc"
