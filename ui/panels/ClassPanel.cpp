#include "ui/panels/ClassPanel.h"

#include "core/HostImage.h"
#include "io/clouds/Labels.h"

#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace rangeloom {
namespace {

enum ClassColumn { NameColumn, PointsColumn, IouColumn };

// Sorts by the numbers behind its texts.
class ClassRow : public QTreeWidgetItem {
public:
    ClassRow(QTreeWidget* table, ClassIou figures, bool isScored)
        : QTreeWidgetItem(table), m_figures(std::move(figures)), m_isScored(isScored)
    {
    }

    static const ClassRow& of(const QTreeWidgetItem* item) { return dynamic_cast<const ClassRow&>(*item); }
    int label() const { return m_figures.label; }
    bool isScored() const { return m_isScored; }

    bool operator<(const QTreeWidgetItem& other) const override
    {
        const int column = treeWidget()->sortColumn();
        return column == NameColumn ? QTreeWidgetItem::operator<(other)
                                    : keyOf(column) < of(&other).keyOf(column);
    }

private:
    double keyOf(int column) const
    {
        if (column == PointsColumn)
            return double(m_figures.points);
        constexpr double afterAll = 101; // a class that is only predicted is never the worst
        return !m_isScored ? INFINITY : m_figures.points > 0 ? m_figures.iou() : afterAll;
    }

    ClassIou m_figures;
    bool m_isScored;
};

} // namespace

ClassPanel::ClassPanel(Session& session, Editor& editor)
    : m_session(session), m_editor(editor), m_table(new QTreeWidget),
      m_channels(sideBySide({button(tr("Labels"), tr("Colour both views by the true labels"),
                                    [this] { colourBy(labelChannel, {}); }),
                             button(tr("Predicted"), tr("Colour both views by the predictions"),
                                    [this] { colourBy(predictionField, {}); }),
                             button(tr("Errors"), tr("Colour both views by where the two differ"),
                                    [this] { colourBy(errorsChannel, {}); })})),
      m_worst(button(tr("Worst"), tr("Show the errors of the class with the least IoU; or click any class"),
                     [this] {
                         if (const auto& classes = m_session.request().document->classes)
                             colourBy(errorsChannel,
                                      classes->evaluation().worst().value_or(ClassIou()).label);
                     })),
      m_load(button(tr("Predictions…"), tr("Compare these labels with a network's"),
                    [this] { emit predictionsChosen(); })),
      m_summary(wrappedLabel())
{
    m_worst->setObjectName("worst class");
    m_table->setObjectName("classes");
    m_table->setHeaderLabels({tr("Class"), tr("Points"), tr("IoU %")});
    m_table->header()->setStretchLastSection(false);
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
    m_table->header()->setMinimumSectionSize(30);
    m_table->setRootIsDecorated(false);
    m_table->setSelectionMode(QAbstractItemView::NoSelection); // it marks the class that is examined
    m_table->setUniformRowHeights(true);
    m_table->setIconSize({11, 11});
    m_table->setFocusPolicy(Qt::NoFocus);
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_table->setSortingEnabled(true);
    m_table->header()->setSortIndicatorShown(false); // there is no room for it
    auto* figures = new QHBoxLayout;
    figures->addWidget(m_summary, 1);
    figures->addWidget(m_worst);
    figures->addWidget(m_load);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 6, 8, 4);
    column->setSpacing(4);
    column->addWidget(m_channels);
    column->addWidget(m_table, 1);
    column->addLayout(figures);

    connect(m_table, &QTreeWidget::itemChanged, this, &ClassPanel::takeTicks);
    connect(m_table, &QTreeWidget::itemPressed, this, [this] { m_clickTicked = false; });
    connect(m_table, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* row) {
        if (!m_clickTicked && ClassRow::of(row).isScored())
            colourBy(errorsChannel, ClassRow::of(row).label());
    });
    connect(&session, &Session::documentShown, this,
            [this](const Frame& frame) { showDocument(*frame.request.document); });
    connect(&session, &Session::readoutsDue, this, &ClassPanel::showRequest);
    connect(&editor, &Editor::changed, this, &ClassPanel::showRequest);
}

void ClassPanel::showDocument(const Document& document)
{
    constexpr size_t mostRows = 1000; // more are no classes, but such as the numbers of segments
    const QSignalBlocker quiet(m_table);
    m_table->clear();
    if (!document.classes)
        return;
    const Classes& classes = *document.classes;
    const Evaluation& evaluation = classes.evaluation();
    const bool compares = classes.hasPredictions();
    for (const auto* list : {&evaluation.classes, &classes.ignored()}) {
        for (size_t i = 0; i < std::min(mostRows, list->size()); ++i)
            addRow(classes, (*list)[i]);
    }
    m_table->setColumnHidden(IouColumn, !compares);
    m_table->sortByColumn(compares ? IouColumn : PointsColumn,
                          compares ? Qt::AscendingOrder : Qt::DescendingOrder);
    for (QPushButton* each : m_channels->findChildren<QPushButton*>())
        each->setEnabled(compares || each->objectName() == "Labels");
    m_worst->setVisible(compares);
    m_worst->setEnabled(evaluation.worst().has_value());
    m_load->setVisible(!compares);
    const QString scans = evaluation.scans > 1 ? qtFormat(" in {} scans", countText(evaluation.scans)) : "";
    m_summary->setText(compares ? qtFormat("Mean IoU {:.1f}%", evaluation.meanIou()) + scans
                                : qtFormat("{} classes", countText(std::ssize(evaluation.classes))) + scans);
    m_summary->setToolTip(compares
                              ? qtFormat("Of those that occur among {}.\n{:.1f}% of the points are right.",
                                         evaluation.classesReason, evaluation.accuracy())
                              : "");
}

void ClassPanel::addRow(const Classes& classes, const ClassIou& each)
{
    auto* row = new ClassRow(m_table, each, classes.hasPredictions() && !classes.isIgnored(each.label));
    QPixmap swatch(m_table->iconSize() * 2);
    swatch.fill(QColor(classes.colour(each.label)));
    QIcon icon(swatch);
    icon.addPixmap(swatch, QIcon::Selected); // or the highlight would tint it
    row->setIcon(NameColumn, icon);
    row->setText(NameColumn, qt(printable(each.name)));
    row->setToolTip(NameColumn,
                    tr("<p>%1, label %2. Untick to hide it.</p>")
                        .arg(qt(printable(each.name)).toHtmlEscaped(), QString::number(each.label)));
    row->setCheckState(NameColumn, Qt::Checked);
    constexpr std::int64_t longestExact = 999'999;
    row->setText(PointsColumn,
                 qt(each.points > longestExact ? shortCount(double(each.points)) : countText(each.points)));
    row->setText(IouColumn, row->isScored() ? qtFormat("{:.1f}", each.iou()) : "–");
    for (const int column : {PointsColumn, IouColumn})
        row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
}

void ClassPanel::showRequest()
{
    const LiveRequest& request = m_session.request();
    const bool showsErrors = request.viewChannel == errorsChannel || request.imageChannel == errorsChannel;
    const QSignalBlocker quiet(m_table);
    for (int i = 0; i < m_table->topLevelItemCount(); ++i) {
        QTreeWidgetItem* row = m_table->topLevelItem(i);
        const int label = ClassRow::of(row).label();
        row->setCheckState(NameColumn,
                           request.edits.hiddenClasses.contains(label) ? Qt::Unchecked : Qt::Checked);
        if (const bool isExamined = showsErrors && request.examinedClass == label;
            row->isSelected() != isExamined)
            row->setSelected(isExamined);
    }
}

void ClassPanel::colourBy(const std::string& channel, std::optional<int> examinedClass)
{
    m_session.change([&](LiveRequest& request) {
        request.viewChannel = request.imageChannel = channel;
        request.examinedClass = examinedClass;
    });
}

void ClassPanel::takeTicks()
{
    m_clickTicked = true;
    std::set<int> hidden;
    for (int i = 0; i < m_table->topLevelItemCount(); ++i) {
        if (const QTreeWidgetItem* row = m_table->topLevelItem(i);
            row->checkState(NameColumn) == Qt::Unchecked)
            hidden.insert(ClassRow::of(row).label());
    }
    m_editor.edit(hidden.size() > m_editor.edits().hiddenClasses.size() ? tr("hiding a class")
                                                                        : tr("showing a class"),
                  [&](Edits& edits) { edits.hiddenClasses = hidden; });
}

} // namespace rangeloom
