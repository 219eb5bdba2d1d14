// Each scan's pose error as a bar, above its place on the timeline.
#pragma once

#include "rangeloom/Alignment.h"

#include <QWidget>

class QSlider;

namespace rangeloom {

class ScoreStrip : public QWidget {
    Q_OBJECT
public:
    // The bars line up with the slider's handle, and a click on one moves that.
    explicit ScoreStrip(QSlider& slider);

    void show(const PoseScores& scores, const std::vector<std::string>& names);

private:
    double xOf(std::int64_t scan) const;
    std::int64_t scanAt(double x) const; // the worst of those near

    void paintEvent(QPaintEvent*) override;
    void mousePressEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;

    QSlider& m_slider;
    PoseScores m_scores;
    std::vector<std::string> m_names;
};

// "0.012 m from 000004", or why there is no figure.
QString scoreText(const ScanScore& score, const std::vector<std::string>& names);

} // namespace rangeloom
