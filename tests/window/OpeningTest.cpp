// Recordings and surveys in the window.
#include "tests/support/Basics.h"
#include "tests/window/WindowDriver.h"

#include <QTreeWidget>

namespace rangeloom::test {

class OpeningTest : public QObject {
    Q_OBJECT

    // While `work` runs and the window settles, takes that row of the list of topics, or cancels for -1.
    static const Frame& choosing(WindowDriver& driver, int row, const std::function<void()>& work)
    {
        QTimer timer;
        connect(&timer, &QTimer::timeout, [row] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
                auto* list = dialog->findChild<QTreeWidget*>("topics");
                list->setCurrentItem(list->topLevelItem(row));
                dialog->done(row < 0 ? QDialog::Rejected : QDialog::Accepted);
            }
        });
        timer.start(5);
        work();
        return driver.settle();
    }

private slots:
    void aRecordingPlaysOverItsMap()
    {
        WindowDriver driver;
        driver.drop(publicFile("formats/bags/made_poses_ros2_mcap"));
        const Frame& frame = driver.settle();
        QCOMPARE(frame.request.document->map.cloud.size, 27700);
        driver.trigger("Next scan");
        QCOMPARE(driver.settle().request.scan, 1);
        choosing(driver, 0, [&] { driver.trigger("The poses of a topic"); });
        QVERIFY(frame.request.document->sequence->notes[0].starts_with("poses from '/odom'"));
    }

    void ofSeveralTopicsTheUserChooses()
    {
        WindowDriver driver;
        const auto drop = [&] { driver.drop(publicFile("formats/bags/sick_three_topics_bz2.bag")); };
        QVERIFY(choosing(driver, -1, drop).request.document->scene);
        QCOMPARE(choosing(driver, 1, drop).request.document->sequence->size(), 139);
        QCOMPARE(choosing(driver, 0, [&] { driver.trigger("Another topic"); }).counts.points(), 541);
    }

    void aSurveyIsASequenceOrOneCloud()
    {
        WindowDriver driver;
        driver.drop(publicFile("formats/e57/made_three_scans_with_poses.e57"));
        QCOMPARE(driver.settle().request.document->sequence->size(), 3);
        driver.trigger("Its scans as one cloud");
        QVERIFY(!driver.settle().request.document->sequence);
        QCOMPARE(driver.settle().counts.points(), 6926);
        driver.drop(publicFile("formats/e57/pump_row_column.e57"));
        QCOMPARE(driver.settle().counts.kept, 155201);
    }

    void aTableIsACloudOrACalibration()
    {
        WindowDriver driver;
        driver.drop(publicFile("formats/text/pdal_quoted_titles.csv"));
        QCOMPARE(driver.settle().counts.points(), 6);
        driver.drop(publicFile("formats/calibration/hesai_PandarXT32M.csv"));
        QCOMPARE(driver.settle().plan.model.height, 32);
        QCOMPARE(driver.settle().counts.points(), 6);
    }
};

const bool openingListed = addSuite<OpeningTest>("opening", OnBoth | PublicData);

} // namespace rangeloom::test

#include "OpeningTest.moc"
