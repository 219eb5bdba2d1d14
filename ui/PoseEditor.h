// The poses of the sequence that is shown: their scores, and nudging, snapping, undoing and saving them.
#pragma once

#include "rangeloom/Alignment.h"
#include "ui/Session.h"

namespace rangeloom {

class PoseEditor : public QObject {
    Q_OBJECT
public:
    explicit PoseEditor(Session& session);

    // Beside a map, this changes the current scan's pose for good; with no pose, back to the sequence's own.
    // Elsewhere it only moves the view.
    void moveSensor(const std::optional<Pose>& sensor);
    bool isSensorMoved() const;

    void snap();
    void undo();
    void redo();
    void save(const Path& path, const std::function<void()>& then = {});

    bool canUndo() const { return hasPoses() && m_session.request().poseEdits; }
    bool canRedo() const { return hasPoses() && !m_undone.empty(); }
    bool hasUnsavedPoses() const { return hasPoses() && m_session.request().poseEdits != m_saved; }

    // Empty until they have been measured. They follow each edit after a moment.
    const PoseScores& scores() const { return m_scores; }
    void showWorst();

signals:
    void changed(); // any of the above
    void scanWanted(qint64 scan);
    void told(const QString& text); // empty when what was told no longer holds

private:
    bool hasPoses() const;
    void edit(const PoseEdits& before, std::int64_t scan, const Pose& pose);
    void show(const PoseEdits& edits);
    void startOver();
    void score();

    Session& m_session;
    PoseEdits m_saved, m_scored;
    std::vector<PoseEdits> m_undone;
    PoseScores m_scores;
    QTimer m_nudging; // runs until the sensor has rested; nudges within that time are one edit
};

} // namespace rangeloom
