// Nudging, snapping, undoing and saving a sequence's poses in the window.
#include "tests/support/BoxWorld.h"
#include "tests/window/WindowDriver.h"

#include <QSlider>

namespace rangeloom::test {

class PoseEditingTest : public QObject {
    Q_OBJECT

    Scratch m_folder;
    const std::vector<Pose> m_path = weavingPath(6);

    // Runs `work`, and presses that button of the question that it raises. False if there was none.
    static bool answering(QMessageBox::StandardButton button, const std::function<void()>& work)
    {
        const Answerer answerer(button);
        work();
        return answerer.questions() > 0;
    }

private slots:
    void initTestCase()
    {
        std::vector<Pose> poses = m_path;
        poses[3].position.y += 0.5;
        writeNumbered(m_folder, BoxWorld::street().sweeps(m_path));
        m_folder.write("poses.txt", kittiRows(poses));
    }

    void theWorstScanIsSnappedAndSaved()
    {
        WindowDriver driver;
        driver.drop(m_folder.path());
        driver.settle();
        const PoseEditor& editor = driver.window.poses();
        driver.click("Worst");
        QCOMPARE(driver.settle().request.scan, 3);
        driver.click("Snap to the map");
        VERIFY_NEAR(distanceBetween(driver.settle().plan.pose, m_path[3]), 0, 0.01);
        QVERIFY(editor.scores().scans[3].errorM() < 0.02);

        driver.trigger("Undo");
        VERIFY_NEAR(distanceBetween(driver.settle().plan.pose, m_path[3]), 0.5, 1e-6);
        QVERIFY(editor.scores().scans[3].errorM() > 0.4 && !editor.hasUnsavedPoses());
        driver.trigger("Redo");
        driver.window.poses().save(m_folder / "out.csv");
        driver.settle();
        QVERIFY(!editor.hasUnsavedPoses());
        VERIFY_NEAR(distanceBetween(openScans(m_folder.path(), {m_folder / "out.csv"}).poses()[3], m_path[3]),
                    0, 0.01);
    }

    void aScanIsSnappedToAMapFile()
    {
        const Scratch out;
        merge(openScans(m_folder.path()).withPoses(m_path), out / "map.pcd");
        WindowDriver driver;
        driver.window.opener().open({.path = m_folder.path(), .map = out / "map.pcd"});
        driver.settle();
        driver.find<QSlider>("timeline")->setValue(3);
        driver.click("Snap to the map");
        VERIFY_NEAR(distanceBetween(driver.settle().plan.pose, m_path[3]), 0, 0.03);
    }

    void aNudgeStaysAndMovesTheScanInTheMap()
    {
        WindowDriver driver;
        driver.drop(m_folder.path());
        const double topM = driver.settle().bounds.high.z;
        driver.type("z", "21.7");
        driver.trigger("Next scan");
        QVERIFY(driver.settle().bounds.high.z > topM + 15);
        driver.trigger("The scan before");
        VERIFY_NEAR(driver.settle().plan.pose.position.z, 21.7, 1e-9);
    }

    void unsavedPosesAreNotLostWithoutAsking()
    {
        WindowDriver driver;
        driver.drop(m_folder.path());
        driver.settle();
        driver.type("x", "0.2");
        QVERIFY(answering(QMessageBox::Cancel, [&] { driver.window.close(); }));
        QVERIFY(answering(QMessageBox::Cancel, [&] {
            driver.window.session().generate({Scene::Cube, 1000});
        }));
        QVERIFY(driver.window.isVisible() && driver.settle().request.edits.poses);
        QVERIFY(answering(QMessageBox::Discard, [&] { driver.window.close(); }));
        QTRY_VERIFY(!driver.window.isVisible());
    }
};

const bool poseEditingListed = addSuite<PoseEditingTest>("pose-editing", OnBoth);

} // namespace rangeloom::test

#include "PoseEditingTest.moc"
