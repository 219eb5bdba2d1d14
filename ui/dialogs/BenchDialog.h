// Runs the benchmark in the background, and plots it as the results come.
#pragma once

#include "ui/Tasks.h"
#include "ui/Widgets.h"
#include "ui/dialogs/BenchChart.h"

#include <QDialog>

class QCheckBox;
class QProgressBar;

namespace rangeloom {

class BenchDialog : public QDialog {
public:
    // `scan` is repeated to make the map, if there is one.
    BenchDialog(QWidget* parent, std::optional<PointCloud> scan);

    const std::vector<BenchRow>& rows() const { return m_rows; }

private:
    void start();
    void refresh();
    enum Saved { Picture, Numbers };
    void save(Saved what);

    std::optional<PointCloud> m_scan;
    std::vector<BenchRow> m_rows;
    BenchChart* m_chart = new BenchChart;
    QComboBox *m_cloud, *m_most;
    QCheckBox* m_baselines;
    QPushButton *m_run, *m_savePicture, *m_saveCsv;
    QProgressBar* m_progress;
    QLabel* m_note;
    Tasks m_tasks;
};

} // namespace rangeloom
