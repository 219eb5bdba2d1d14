// The poses of the sequence that is shown: their scores, and nudging, snapping and saving them.
#pragma once

#include "rangeloom/Alignment.h"
#include "ui/Editor.h"

namespace rangeloom {

class PoseEditor : public QObject {
    Q_OBJECT
public:
    PoseEditor(Session& session, Editor& editor);

    // Beside a map, this changes the current scan's pose for good; with no pose, back to the sequence's own.
    // Elsewhere it only moves the view.
    void moveSensor(const std::optional<Pose>& sensor);
    bool isSensorMoved() const;

    void snap();
    void save(const Path& path, const std::function<void()>& then = {});

    bool hasUnsavedPoses() const { return hasPoses() && m_editor.hasUnsavedPoses(); }

    // Empty until they have been measured. They follow each edit after a moment.
    const PoseScores& scores() const { return m_scores; }
    void showWorst();

signals:
    void changed(); // any of the above
    void scanWanted(qint64 scan);
    void told(const QString& text); // empty when what was told no longer holds

private:
    bool hasPoses() const;
    void edit(const QString& name, const PoseEdit& edit, Editor::Step step);
    void startOver();
    void score();

    Session& m_session;
    Editor& m_editor;
    PoseEdits m_scored;
    PoseScores m_scores;
    QTimer m_nudging; // runs until the sensor has rested; nudges within that time are one edit
};

} // namespace rangeloom
