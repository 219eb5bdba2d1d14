#include "ui/PoseEditor.h"

#include "pipeline/live/PoseTools.h"
#include "ui/Text.h"

#include <QGuiApplication>

namespace rangeloom {

PoseEditor::PoseEditor(Session& session, Editor& editor) : m_session(session), m_editor(editor)
{
    constexpr int restMs = 600;
    m_nudging.setSingleShot(true);
    m_nudging.setInterval(restMs);
    connect(&m_nudging, &QTimer::timeout, this, [this] {
        QGuiApplication::mouseButtons() == Qt::NoButton ? score() : m_nudging.start(); // a drag may pause
    });
    connect(&session, &Session::documentShown, this, &PoseEditor::startOver);
    connect(&editor, &Editor::changed, this, [this] {
        if (!hasPoses())
            return;
        if (!m_nudging.isActive() && m_editor.edits().poses != m_scored)
            score();
        emit changed();
    });
}

bool PoseEditor::hasPoses() const
{
    const DocumentPtr& document = m_session.request().document;
    return m_editor.isOn(document) && document->comparesScans();
}

void PoseEditor::startOver()
{
    m_scored = nullptr;
    m_session.tasks().cancel("poses");
    m_scores = {};
    m_nudging.stop();
    score();
    emit changed();
}

void PoseEditor::score()
{
    const LiveRequest& request = m_session.request();
    if (!hasPoses() || request.document->sequence->size() < 2 || m_session.tasks().isRunning("poses"))
        return;
    m_session.tasks().start("poses",
                            [this, request, known = m_scores, knownFor = m_scored](const Progress& progress) {
                                return [this, edits = request.edits.poses,
                                        scores = currentScores(request, known, knownFor, progress)] {
                                    m_scores = scores;
                                    m_scored = edits;
                                    if (m_session.request().edits.poses != edits)
                                        score();
                                    emit changed();
                                };
                            });
}

void PoseEditor::edit(const QString& name, const PoseEdit& edit, Editor::Step step)
{
    m_session.tasks().cancel("clean"); // it is of other poses
    emit told({});
    m_editor.edit(
        name, [&](Edits& edits) { edits.poses = std::make_shared<const PoseEdit>(edit); }, step);
}

void PoseEditor::moveSensor(const std::optional<Pose>& sensor)
{
    if (!hasPoses())
        return m_session.moveSensor(sensor);
    emit scanWanted(m_session.frame()->request.scan); // the one whose sensor is shown, and no more playing
    const LiveRequest& request = m_session.request();
    const PoseEdits last = request.edits.poses;
    const bool goesOn = sensor && m_nudging.isActive() && last && last->scan == request.scan &&
                        hasUnsavedPoses() && !m_editor.history().canRedo();
    const Pose pose = sensor ? *sensor * m_session.frame()->sensorOnScan.inverse()
                             : request.document->sequence->poses[request.scan];
    m_nudging.start();
    edit(tr("moving a pose"), {goesOn ? last->before : last, request.scan, pose},
         goesOn ? Editor::Step::Continued : Editor::Step::New);
}

bool PoseEditor::isSensorMoved() const
{
    const LiveRequest& request = m_session.request();
    return request.options.pose ||
           (hasPoses() && editedPose(*request.document->sequence, request.edits.poses, request.scan) !=
                              request.document->sequence->poses[request.scan]);
}

void PoseEditor::snap()
{
    if (!hasPoses())
        return;
    m_session.tasks().start("snap", [this, request = m_session.request()](const Progress& progress) {
        return [this, request, pose = snappedPose(request, progress)] {
            const LiveRequest& now = m_session.request();
            if (now.document != request.document || now.edits.poses != request.edits.poses)
                return;
            if (!pose) {
                emit told(tr("No pose nearby fits the map better. If this one is far off, first nudge it to "
                             "within a metre or two."));
                return;
            }
            const Pose before = editedPose(*request.document->sequence, request.edits.poses, request.scan);
            m_nudging.stop();
            edit(tr("snapping a pose"), {request.edits.poses, request.scan, *pose}, Editor::Step::New);
            emit told(qtFormat("Snapped the scan {} by {:.3f} m and {:.2f}°",
                               printable(request.document->sequence->scanNames[request.scan]),
                               distanceBetween(before, *pose), degreesBetween(before, *pose)));
        };
    });
}

void PoseEditor::save(const Path& path, const std::function<void()>& then)
{
    m_session.tasks().start({}, [this, path, then, request = m_session.request()](const Progress&) {
        std::vector<std::string> lines = Sequence(request.editedSequence()).writePoses(path);
        lines.insert(lines.begin(), "Wrote " + path.string());
        return [this, then, request, lines] {
            m_editor.noteSaved(request,
                               [](Edits& saved, const Edits& written) { saved.poses = written.poses; });
            emit told(qtMessage(joined(lines, "\n")));
            if (then)
                then();
        };
    });
}

void PoseEditor::showWorst()
{
    for (const std::int64_t scan : m_scores.worst(1))
        emit scanWanted(scan);
}

} // namespace rangeloom
