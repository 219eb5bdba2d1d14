// Plays, steps and scrubs through a sequence.
#pragma once

#include "ui/Widgets.h"
#include "ui/frame/Frame.h"
#include "ui/panels/ScoreStrip.h"

#include <QTimer>

class QToolButton;

namespace rangeloom {

class Timeline : public QWidget {
    Q_OBJECT
public:
    Timeline();

    void showDocument(const Document& document);

    // Playing waits for each scan to be shown, so none is skipped.
    void takeFrame(const Frame& frame);
    void showPlace(const Frame& frame);

    ScoreStrip& scores() { return *m_scores; }

    void goTo(qint64 scan);
    void togglePlaying();
    void pause();
    void step(int scans);

signals:
    void scanChosen(qint64 scan);

private:
    void advance();
    void choose(std::int64_t scan);

    QToolButton* m_play;
    QSlider* m_slider;
    ScoreStrip* m_scores;
    QComboBox* m_speed;
    QLabel* m_label;
    QTimer m_timer;
    bool m_playing = false;
    std::int64_t m_shown = -1, m_chosen = 0;
};

} // namespace rangeloom
