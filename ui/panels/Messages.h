// The banner above the views, and the status bar below them.
#pragma once

#include "pipeline/live/LiveFrame.h"
#include "ui/Widgets.h"

#include <QStatusBar>

class QProgressBar;
class QToolButton;

namespace rangeloom {

// Notes and errors. It stays until it is closed or outdated, and never blocks the window.
class Banner : public QFrame {
public:
    Banner();

    void showNote(const QString& text);
    void showError(const QString& text);
    void dismissNote();
    QString text() const { return isHidden() ? QString() : m_text->text(); }

private:
    enum Kind { Note, Failure };
    void showText(const QString& text, Kind kind);

    QLabel* m_text;
    bool m_isError = false;
};

class StatusBar : public QStatusBar {
    Q_OBJECT
public:
    StatusBar();

    void showCounts(const LiveFrame& frame);
    void showProgress(const QString& what, double fraction);
    void hideProgress();

signals:
    void cancelChosen();

private:
    QProgressBar* m_progress;
    QToolButton* m_cancel;
    std::array<QLabel*, 6> m_counts{};
};

} // namespace rangeloom
