#include "ui/dialogs/FigureDialog.h"

#include "ui/Widgets.h"
#include "ui/figure/Figure.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QPointer>
#include <QPushButton>

namespace rangeloom {
namespace {

constexpr QSize previewSize(640, 400);

// The same figure, with no more pixels than its layout needs.
FigureOptions forPreview(FigureOptions options)
{
    const double scale = Figure::scaleOf(options);
    options.width = std::max(int(settings::figureSide.min), int(std::lround(options.width / scale)));
    options.height = std::max(int(settings::figureSide.min), int(std::lround(options.height / scale)));
    if (options.pointPx)
        options.pointPx = std::max(1, int(std::lround(*options.pointPx / scale)));
    return options;
}

} // namespace

FigureDialog::FigureDialog(QWidget* parent, Session& session, FigureOptions initial)
    : QDialog(parent), m_session(session), m_initial(std::move(initial)),
      m_views(comboBox(settings::figureViews.name, settings::figureViews.help)),
      m_background(comboBox(settings::background)), m_width(spinBox(settings::figureSide)),
      m_height(spinBox(settings::figureSide)), m_pointSize(spinBox(settings::figurePoint)),
      m_preview(plainLabel())
{
    setWindowTitle(tr("Export a figure"));
    m_preview->setObjectName("preview");
    m_preview->setFixedSize(previewSize);
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_save = buttons->addButton(tr("Save…"), QDialogButtonBox::AcceptRole);
    m_save->setObjectName("save figure");
    QPushButton* copy =
        button(tr("Copy as options"), tr("For rangeloom render, which draws this with no display"));
    buttons->addButton(copy, QDialogButtonBox::ResetRole);
    auto* grid = new QGridLayout(this);
    grid->addWidget(makeControls(), 0, 0);
    grid->addWidget(m_preview, 0, 1);
    grid->addWidget(buttons, 1, 0, 1, 2);
    connect(copy, &QPushButton::clicked, this, &FigureDialog::copyChosen);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    preview();
}

QWidget* FigureDialog::makeControls()
{
    auto* controls = new QWidget;
    QFormLayout* form = makeForm(controls);
    m_views->addItems({tr("the 3D view"), tr("the range image"), tr("both")});
    m_views->setMinimumContentsLength(12);
    m_views->setCurrentIndex(int(m_initial.views));
    m_background->setCurrentIndex(int(m_initial.background));
    m_width->setObjectName("figure width");
    m_width->setValue(m_initial.width);
    m_height->setObjectName("figure height");
    m_height->setValue(m_initial.height);
    m_pointSize->setMinimum(0);
    m_pointSize->setSpecialValueText(tr("auto"));
    m_pointSize->setValue(m_initial.pointPx.value_or(0));
    form->addRow(settings::figureViews.label, m_views);
    form->addRow(tr("Width"), m_width);
    form->addRow(tr("Height"), m_height);
    form->addRow(settings::background.label, m_background);
    form->addRow(settings::figurePoint.label, m_pointSize);
    for (const auto& [decoration, text] :
         {std::pair(Decoration::Axes, tr("Axes")),
          std::pair(Decoration::ColourBar, tr("Colour bar or legend")),
          std::pair(Decoration::ScaleBar, tr("Scale bar")), std::pair(Decoration::Sensor, tr("Sensor"))}) {
        auto* box = m_decorations[decoration] = new QCheckBox(text);
        box->setObjectName(settings::decoration.nameOf(decoration));
        box->setChecked(m_initial.has(decoration));
        form->addRow(box);
        connect(box, &QCheckBox::toggled, this, &FigureDialog::preview);
    }
    for (QComboBox* box : {m_views, m_background})
        connect(box, &QComboBox::currentIndexChanged, this, &FigureDialog::preview);
    for (QDoubleSpinBox* box : {m_width, m_height, m_pointSize})
        connect(box, &QDoubleSpinBox::valueChanged, this, &FigureDialog::preview);
    return controls;
}

FigureOptions FigureDialog::options() const
{
    FigureOptions options = m_initial;
    options.views = FigureViews(m_views->currentIndex());
    options.background = Background(m_background->currentIndex());
    options.width = int(m_width->value());
    options.height = int(m_height->value());
    options.pointPx = m_pointSize->value() > 0 ? std::optional(int(m_pointSize->value())) : std::nullopt;
    options.decorations.clear();
    for (const auto& [decoration, box] : m_decorations) {
        if (box->isChecked())
            options.decorations.insert(decoration);
    }
    return options;
}

// Enter in a number field shows the new preview, and does not go on to save.
void FigureDialog::keyPressEvent(QKeyEvent* event)
{
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (!isEnter || !qobject_cast<QDoubleSpinBox*>(focusWidget()))
        QDialog::keyPressEvent(event);
}

void FigureDialog::preview()
{
    try {
        Figure::check(options());
    } catch (const UsageError& error) {
        m_session.tasks().cancel("preview");
        m_save->setEnabled(false);
        return m_preview->setText(qtMessage(error.what()));
    }
    m_save->setEnabled(true);
    const auto work = [dialog = QPointer(this), &worker = m_session.worker(),
                       options = forPreview(options())](const Progress& progress) {
        QImage figure;
        worker.withRenderer([&](FrameRenderer& renderer) {
            progress.check();
            figure = figureOfLastFrame(renderer, options);
        });
        return [dialog, figure] {
            if (dialog)
                dialog->showPreview(figure);
        };
    };
    m_session.tasks().start("preview", work, Tasks::Brief);
}

// Over a chequerboard, which shows where it is transparent.
void FigureDialog::showPreview(const QImage& figure)
{
    constexpr int squarePx = 8;
    const QImage small =
        figure.scaled(previewSize * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
    QPixmap shown(small.size());
    shown.fill(Qt::white);
    QPainter painter(&shown);
    for (int y = 0; y < shown.height(); y += squarePx) {
        for (int x = y % (2 * squarePx); x < shown.width(); x += 2 * squarePx)
            painter.fillRect(x, y, squarePx, squarePx, QColor(0xd8, 0xd8, 0xd8));
    }
    painter.drawImage(0, 0, small);
    painter.end();
    shown.setDevicePixelRatio(devicePixelRatioF());
    m_preview->setPixmap(shown);
}

} // namespace rangeloom
