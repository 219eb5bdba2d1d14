#include "ui/panels/Messages.h"

#include "gpu/render/Texel.h"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QToolButton>

namespace rangeloom {

Banner::Banner() : m_text(wrappedLabel())
{
    auto* close = new QToolButton;
    close->setText("✕");
    close->setToolTip(tr("Close this message"));
    close->setAutoRaise(true);
    m_text->setForegroundRole(QPalette::WindowText);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 3, 4, 3);
    row->addWidget(m_text, 1);
    row->addWidget(close, 0, Qt::AlignTop);
    setAutoFillBackground(true);
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    hide();
}

void Banner::showNote(const QString& text)
{
    showText(text, Note);
}

void Banner::showError(const QString& text)
{
    showText(text, Failure);
}

void Banner::dismissNote()
{
    if (!m_isError)
        hide();
}

void Banner::showText(const QString& text, Kind kind)
{
    m_isError = kind == Failure;
    QPalette colours = palette();
    colours.setColor(QPalette::Window, m_isError ? QColor(0x6b, 0x24, 0x27) : QColor(0x21, 0x3b, 0x5c));
    setPalette(colours);
    m_text->setText(text);
    show();
}

StatusBar::StatusBar() : m_progress(new QProgressBar), m_cancel(new QToolButton)
{
    constexpr std::array tips{
        "All the points of the cloud; in a sequence, of the map without the current scan",
        "Points that own a pixel",
        "Points behind another in their pixel",
        "Points out of view, or past the range limits",
        "Points with no return, or at the sensor",
        "Points that the range image leaves out, because you hid or clipped them"};
    constexpr std::array<QRgb, 6> colours{0xdde2ea,      keptColour, hiddenColour,
                                          outsideColour, 0x96a0b0,   0x4aa3ff};
    m_progress->setRange(0, 100);
    m_progress->setFixedSize(230, fontMetrics().height() + 4);
    m_cancel->setText(tr("Cancel"));
    m_cancel->setToolTip(tr("Stop the work in the background (Esc)"));
    m_cancel->setFixedHeight(m_progress->height());
    setMinimumHeight(m_progress->height() + 6);
    addPermanentWidget(m_progress);
    addPermanentWidget(m_cancel);
    for (size_t i = 0; i < m_counts.size(); ++i) {
        m_counts[i] = plainLabel();
        m_counts[i]->setToolTip(tips[i]);
        m_counts[i]->setStyleSheet(
            QString("QLabel { color: %1; padding: 0 5px }").arg(QColor(colours[i]).lighter(115).name()));
        addPermanentWidget(m_counts[i]);
    }
    connect(m_cancel, &QToolButton::clicked, this, &StatusBar::cancelChosen);
    hideProgress();
}

void StatusBar::showCounts(const LiveFrame& frame)
{
    const Counts& counts = frame.counts;
    const std::int64_t notShown = frame.pointsNotShown;
    const auto share = [&](std::int64_t count) { return counts.percentOfValid(count); };
    m_counts[0]->setText(
        qtFormat("{}{} points", frame.bands > 1 ? "map: " : "", countText(counts.points() + notShown)));
    m_counts[1]->setText(qtFormat("kept {} ({:.1f}%)", countText(counts.kept), share(counts.kept)));
    m_counts[2]->setText(qtFormat("hidden {} ({:.1f}%)", countText(counts.hidden), share(counts.hidden)));
    m_counts[3]->setText(qtFormat("outside {} ({:.1f}%)", countText(counts.outside), share(counts.outside)));
    m_counts[4]->setText(qtFormat("invalid {}", countText(counts.invalid)));
    m_counts[5]->setText(qtFormat("not shown {}", countText(notShown)));
    m_counts[5]->setVisible(notShown > 0);
}

void StatusBar::showProgress(const QString& what, double fraction)
{
    m_progress->setFormat(what + "  %p%");
    m_progress->setValue(int(100 * fraction));
    m_progress->show();
    m_cancel->show();
}

void StatusBar::hideProgress()
{
    m_progress->hide();
    m_cancel->hide();
}

} // namespace rangeloom
