#include "ui/dialogs/BenchDialog.h"

#include "io/files/OutputFile.h"
#include "ui/dialogs/Choosers.h"
#include "ui/figure/Figure.h"

#include <QCheckBox>
#include <QProgressBar>
#include <QPushButton>
#include <QVBoxLayout>

namespace rangeloom {

BenchDialog::BenchDialog(QWidget* parent, std::optional<PointCloud> scan)
    : QDialog(parent), m_scan(std::move(scan)), m_cloud(comboBox(benchClouds)),
      m_most(comboBox(benchPoints.name, benchPoints.help)), m_baselines(new QCheckBox(tr("Baselines"))),
      m_run(button(tr("Run"), tr("Time every stage on every backend"))),
      m_savePicture(button(tr("Save picture…"), {})), m_saveCsv(button(tr("Save CSV…"), {})),
      m_progress(new QProgressBar), m_note(wrappedLabel())
{
    setWindowTitle(tr("Benchmark"));
    resize(860, 560);
    m_cloud->setToolTip(tr("Which cloud's results to plot"));
    for (const std::int64_t size : benchSizes(std::int64_t(benchPoints.initial)))
        m_most->addItem(qt(shortCount(double(size))), qint64(size));
    m_most->setCurrentIndex(m_most->count() - 1);
    m_baselines->setChecked(true);
    m_progress->setRange(0, 100);
    m_note->setText(m_scan ? tr("The map repeats the scan in the window.")
                           : tr("The map repeats a simulated scan; open a scan first to use your own."));
    auto* top = new QHBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{m_run, plainLabel(benchPoints.label), m_most,
                                                           plainLabel(tr("Show")), m_cloud, m_baselines})
        top->addWidget(widget);
    top->addStretch(1);
    top->addWidget(m_savePicture);
    top->addWidget(m_saveCsv);
    auto* column = new QVBoxLayout(this);
    column->addLayout(top);
    column->addWidget(m_chart, 1);
    column->addWidget(m_progress);
    column->addWidget(m_note);

    connect(m_run, &QPushButton::clicked, this, [this] { m_tasks.isIdle() ? start() : m_tasks.cancelAll(); });
    connect(m_savePicture, &QPushButton::clicked, this, [this] { save(Picture); });
    connect(m_saveCsv, &QPushButton::clicked, this, [this] { save(Numbers); });
    connect(m_cloud, &QComboBox::currentIndexChanged, this, &BenchDialog::refresh);
    connect(m_baselines, &QCheckBox::toggled, this, &BenchDialog::refresh);
    connect(&m_tasks, &Tasks::idle, this, &BenchDialog::refresh);
    connect(&m_tasks, &Tasks::failed, m_note, &QLabel::setText);
    connect(&m_tasks, &Tasks::progressed, this, [this](const QString& what, double fraction) {
        m_progress->setFormat(what);
        m_progress->setValue(int(100 * fraction));
    });
    // It goes only once its work has stopped, so that closing never waits.
    connect(this, &QDialog::finished, this, [this] {
        connect(&m_tasks, &Tasks::idle, this, &QObject::deleteLater);
        m_tasks.isIdle() ? deleteLater() : m_tasks.cancelAll();
    });
    refresh();
}

void BenchDialog::start()
{
    m_rows.clear();
    BenchOptions options{.sizes = benchSizes(m_most->currentData().toLongLong()), .scan = m_scan};
    std::rotate(options.clouds.begin(), options.clouds.begin() + m_cloud->currentIndex(),
                options.clouds.end()); // the one on show first
    m_tasks.start({}, [this, options](const Progress& progress) {
        const auto onRow = [this](const BenchRow& row) {
            QMetaObject::invokeMethod(&m_tasks, [this, row] { m_rows.push_back(row), refresh(); });
        };
        const auto onSkip = [this](const std::string& why) {
            QMetaObject::invokeMethod(&m_tasks, [this, why] { m_note->setText(qt(why)); });
        };
        runBenchmark(options, {onRow, onSkip}, progress);
        return Tasks::Then();
    });
    refresh();
}

void BenchDialog::refresh()
{
    m_chart->show(m_rows, benchClouds.names.at(m_cloud->currentIndex()), m_baselines->isChecked());
    m_run->setText(m_tasks.isIdle() ? tr("Run") : tr("Cancel"));
    m_progress->setVisible(!m_tasks.isIdle());
    m_savePicture->setEnabled(!m_rows.empty());
    m_saveCsv->setEnabled(!m_rows.empty());
}

void BenchDialog::save(Saved what)
{
    const bool picture = what == Picture;
    const auto choice = chooseSave(this, tr("Save the benchmark"),
                                   {picture ? tr("Picture (*.png)") : tr("Table (*.csv)")}, "benchmark");
    try {
        if (choice)
            picture ? savePng(choice->path, m_chart->grab().toImage())
                    : writeText(choice->path, benchCsv(m_rows));
    } catch (const std::exception& error) {
        m_note->setText(qtMessage(messageOf(error)));
    }
}

} // namespace rangeloom
