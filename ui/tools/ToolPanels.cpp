#include "ui/tools/ToolPanels.h"

#include "core/Remembered.h"
#include "pipeline/live/Corrections.h"
#include "ui/Widgets.h"

#include <QFormLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QRadioButton>
#include <QTreeWidget>

namespace rangeloom {
namespace {

// Enabled while points are selected, and shown while there is a cleaning.
QWidget* markButtons(const ToolParts& parts)
{
    QPushButton* asStatic = button(Tools::tr("Mark static"), Tools::tr("Put the selected points back"),
                                   [parts] { parts.tools.markSelection(PointLabel::Static); });
    QPushButton* asMoving = button(Tools::tr("Mark moving"), Tools::tr("Remove the selected points"),
                                   [parts] { parts.tools.markSelection(PointLabel::Moving); });
    QWidget* row = sideBySide({asStatic, asMoving});
    whenChanged(parts, row, [=] {
        row->setVisible(parts.session.request().cleaned != nullptr);
        row->setEnabled(!parts.tools.selection().empty());
    });
    return row;
}

QString correctionsText(const CleanedMap& cleaned, const Corrections& corrections)
{
    const std::int64_t putBack =
        cleaned.removed.count() - cleaned.removed.without(corrections.asStatic).count();
    return qtFormat("{} points put back, {} more removed", countText(putBack),
                    countText(corrections.asMoving.without(cleaned.removed).count()));
}

} // namespace

void whenChanged(const ToolParts& parts, QWidget* panel, const std::function<void()>& show)
{
    const auto ifShown = [parts, show] {
        if (parts.editor.isOn(parts.session.request().document))
            show();
    };
    QObject::connect(&parts.editor, &Editor::changed, panel, ifShown);
    QObject::connect(&parts.tools, &Tools::changed, panel, ifShown);
    QObject::connect(&parts.session, &Session::readoutsDue, panel, ifShown);
}

QWidget* makeMeasurePanel(const ToolParts& parts)
{
    auto* panel = new QWidget;
    QLabel* help = wrappedLabel();
    auto* table = new QTreeWidget;
    table->setObjectName("measurements");
    table->setHeaderLabels({Tools::tr("Distance"), Tools::tr("Horizontal"), Tools::tr("Vertical")});
    table->header()->setStretchLastSection(false);
    table->header()->setSectionResizeMode(QHeaderView::Stretch);
    table->header()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table->setRootIsDecorated(false);
    table->setSelectionMode(QAbstractItemView::NoSelection);
    table->setFocusPolicy(Qt::NoFocus);
    table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QPushButton* copy = button(Tools::tr("Copy"), Tools::tr("The measurements, with their points (Ctrl+C)"),
                               [parts] { parts.tools.copyReadout(); });
    QPushButton* clear = button(Tools::tr("Clear"), Tools::tr("Remove the measurements"),
                                [parts] { parts.tools.clearMeasurements(); });
    QPushButton* save = button(Tools::tr("Save…"), Tools::tr("Write them as a .csv"),
                               [parts] { parts.exports.saveMeasurements(); });
    save->setObjectName("save measurements");
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(8, 6, 8, 4);
    column->addWidget(help);
    column->addWidget(table, 1);
    column->addWidget(sideBySide({copy, save, clear}));
    whenChanged(parts, panel, [=, shown = std::make_shared<std::vector<Measurement>>()] {
        const std::vector<Measurement>& all = parts.editor.edits().measurements;
        help->setText(parts.tools.pinned() ? Tools::tr("Now click the other point. Esc starts again.")
                                           : Tools::tr("Click two points, in either view."));
        copy->setEnabled(parts.tools.hasReadout());
        save->setEnabled(!all.empty());
        clear->setEnabled(!all.empty());
        if (std::exchange(*shown, all) == all)
            return;
        table->clear();
        for (const Measurement& each : all) {
            auto* row = new QTreeWidgetItem(table);
            int cell = 0;
            for (const double metres : {each.distanceM(), each.horizontalM(), each.verticalM()}) {
                row->setTextAlignment(cell, Qt::AlignRight | Qt::AlignVCenter);
                row->setText(cell++, qtFormat("{:.3f} m", metres));
            }
        }
        table->scrollToBottom();
    });
    return panel;
}

QWidget* makeSelectPanel(const ToolParts& parts)
{
    auto* panel = new QWidget;
    auto *rectangle = new QRadioButton(Tools::tr("Rectangle")), *lasso = new QRadioButton(Tools::tr("Lasso"));
    lasso->setObjectName("Lasso");
    rectangle->setChecked(true);
    QObject::connect(lasso, &QRadioButton::toggled, panel, [parts](bool on) {
        parts.tools.setShape(on ? OutlineShape::Lasso : OutlineShape::Rectangle);
    });
    QLabel *help = wrappedLabel(), *count = plainLabel();
    help->setText(Tools::tr("Drag in either view; it takes what lies behind too. Shift adds, and Ctrl takes "
                            "away. The right button turns the view."));
    QWidget* uses =
        sideBySide({button(Tools::tr("Hide"), Tools::tr("Hide the selected points (H)"),
                           [parts] { parts.tools.hideSelection(); }),
                    button(Tools::tr("Keep only"), Tools::tr("Hide all the others (Shift+H)"),
                           [parts] { parts.tools.keepOnlySelection(); }),
                    button(Tools::tr("Save…"), Tools::tr("Write the selected points, with their fields"),
                           [parts] { parts.exports.savePoints(ChosenPoints::Selected); })});
    uses->findChild<QPushButton*>("Save…")->setObjectName("save selection");
    QWidget* hidden = sideBySide({button(Tools::tr("Show all"), Tools::tr("Bring the hidden points back"),
                                         [parts] { parts.tools.showAll(); }),
                                  button(Tools::tr("Save the rest…"),
                                         Tools::tr("Write the points that are not hidden, with their fields"),
                                         [parts] { parts.exports.savePoints(ChosenPoints::NotHidden); })});
    QFormLayout* form = makeForm(panel);
    for (QWidget* row : std::initializer_list<QWidget*>{sideBySide({rectangle, lasso}), help, count, uses,
                                                        markButtons(parts), hidden})
        form->addRow(row);
    whenChanged(parts, panel, [=] {
        const std::int64_t selected = parts.tools.selection().count();
        count->setText(selected == 0 ? Tools::tr("Nothing is selected")
                                     : qtFormat("{} selected", counted(selected, "point")));
        uses->setEnabled(selected > 0);
        hidden->setEnabled(parts.editor.edits().hidesPoints());
    });
    return panel;
}

QWidget* makeCorrectPanel(const ToolParts& parts)
{
    auto* panel = new QWidget;
    QLabel *help = wrappedLabel(), *count = wrappedLabel();
    help->setText(Tools::tr("Click a removed object to put it back, or a static one to remove it. For a part "
                            "of one, select its points and mark them."));
    count->setForegroundRole(QPalette::WindowText);
    QFormLayout* form = makeForm(panel);
    form->addRow(help);
    form->addRow(markButtons(parts));
    form->addRow(count);
    form->addRow(button(Tools::tr("Save the cleaning…"),
                        Tools::tr("Write what clean would, with the corrections"),
                        [parts] { parts.exports.saveCleaning(); }));
    using Counted = std::pair<PointBits, Corrections>; // counting takes a pass over the map
    whenChanged(parts, panel, [=, text = std::make_shared<Remembered<Counted, QString>>()] {
        const Corrections& corrections = parts.editor.edits().corrections;
        if (const auto& cleaned = parts.session.request().cleaned)
            count->setText((*text)({cleaned->removed, corrections},
                                   [&] { return correctionsText(*cleaned, corrections); }));
    });
    return panel;
}

} // namespace rangeloom
