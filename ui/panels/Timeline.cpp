#include "ui/panels/Timeline.h"

#include <QHBoxLayout>
#include <QSlider>
#include <QToolButton>

namespace rangeloom {

Timeline::Timeline()
    : m_slider(new QSlider(Qt::Horizontal)), m_scores(new ScoreStrip(*m_slider)),
      m_speed(comboBox("speed", tr("Scans a second"))), m_label(plainLabel())
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 3, 8, 3);
    const auto addButton = [&](const QString& text, const QString& tip, const std::function<void()>& action) {
        auto* tool = new QToolButton;
        tool->setText(text);
        tool->setToolTip(tip);
        connect(tool, &QToolButton::clicked, this, action);
        row->addWidget(tool);
        return tool;
    };
    addButton("‹", tr("The scan before (,)"), [this] { step(-1); });
    m_play = addButton(tr("Play"), tr("Play or pause (Space)"), [this] { togglePlaying(); });
    m_play->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Pause")) + 18);
    addButton("›", tr("The next scan (.)"), [this] { step(1); });
    m_play->setObjectName("play");
    m_slider->setObjectName("timeline");
    for (const int rate : {2, 10, 30})
        m_speed->addItem(tr("%1 /s").arg(rate), 1000 / rate);
    m_speed->addItem(tr("fastest"), 0);
    m_speed->setCurrentIndex(1);
    auto* track = new QVBoxLayout;
    track->setSpacing(0);
    track->addWidget(m_scores);
    track->addWidget(m_slider);
    row->addLayout(track, 1);
    row->addWidget(m_label);
    row->addWidget(m_speed);
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Timeline::advance);
    connect(m_slider, &QSlider::valueChanged, this, &Timeline::choose);
    hide();
}

void Timeline::showDocument(const Document& document)
{
    pause();
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, document.sequence ? int(document.sequence->size()) - 1 : 0);
    m_slider->setValue(0);
    m_chosen = 0;
    m_label->setMinimumWidth(0);
    m_scores->setVisible(document.comparesScans());
    setVisible(m_slider->maximum() > 0);
}

void Timeline::takeFrame(const Frame& frame)
{
    m_shown = frame.request.scan;
    if (!m_timer.isActive() || m_speed->currentData() == 0)
        advance();
}

void Timeline::showPlace(const Frame& frame)
{
    const auto& sequence = frame.request.document->sequence;
    if (!sequence)
        return;
    const QString name = fontMetrics().elidedText(qt(printable(sequence->scanNames[frame.request.scan])),
                                                  Qt::ElideMiddle, 170);
    m_label->setText(name + qtFormat("  ({} of {})", frame.request.scan + 1, sequence->size()));
    m_label->setMinimumWidth(
        std::max(m_label->minimumWidth(), fontMetrics().horizontalAdvance(m_label->text()) + 8));
    const QSignalBlocker quiet(m_slider);
    m_slider->setValue(int(m_chosen));
}

void Timeline::choose(std::int64_t scan)
{
    m_chosen = scan;
    emit scanChosen(scan);
}

void Timeline::togglePlaying()
{
    m_playing = !m_playing && m_slider->maximum() > 0;
    m_play->setText(m_playing ? tr("Pause") : tr("Play"));
    advance();
}

void Timeline::pause()
{
    if (m_playing)
        togglePlaying();
}

void Timeline::step(int scans)
{
    goTo(m_chosen + scans);
}

void Timeline::goTo(qint64 scan)
{
    pause();
    choose(std::clamp<std::int64_t>(scan, 0, m_slider->maximum()));
}

void Timeline::advance()
{
    if (!m_playing || m_shown != m_chosen || m_slider->isSliderDown())
        return;
    m_timer.start(m_speed->currentData().toInt());
    choose((m_chosen + 1) % (m_slider->maximum() + 1));
}

} // namespace rangeloom
