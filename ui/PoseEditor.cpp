#include "ui/PoseEditor.h"

#include "pipeline/live/PoseTools.h"
#include "ui/Text.h"

#include <QGuiApplication>

namespace rangeloom {

PoseEditor::PoseEditor(Session& session) : m_session(session)
{
    constexpr int restMs = 600;
    m_nudging.setSingleShot(true);
    m_nudging.setInterval(restMs);
    connect(&m_nudging, &QTimer::timeout, this, [this] {
        QGuiApplication::mouseButtons() == Qt::NoButton ? score() : m_nudging.start(); // a drag may pause
    });
    connect(&session, &Session::documentShown, this, &PoseEditor::startOver);
}

bool PoseEditor::hasPoses() const
{
    const DocumentPtr& document = m_session.request().document;
    return document && document->comparesScans() && m_session.frame() &&
           m_session.frame()->request.document == document;
}

void PoseEditor::startOver()
{
    m_saved = m_scored = nullptr;
    m_undone.clear();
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
    m_session.tasks().start("poses", [this, request, known = m_scores,
                                      knownFor = m_scored](const Progress& progress) {
        return [this, edits = request.poseEdits, scores = currentScores(request, known, knownFor, progress)] {
            m_scores = scores;
            m_scored = edits;
            if (m_session.request().poseEdits != edits)
                score();
            emit changed();
        };
    });
}

void PoseEditor::show(const PoseEdits& edits)
{
    m_session.tasks().cancel("clean");
    emit told({});
    m_session.change([&](LiveRequest& request) {
        request.poseEdits = edits;
        request.options.pose.reset();
        request.cleaned = nullptr; // it was of other poses
    });
    emit changed();
}

void PoseEditor::edit(const PoseEdits& before, std::int64_t scan, const Pose& pose)
{
    m_undone.clear();
    show(std::make_shared<const PoseEdit>(PoseEdit{before, scan, pose}));
}

void PoseEditor::moveSensor(const std::optional<Pose>& sensor)
{
    if (!hasPoses())
        return m_session.moveSensor(sensor);
    emit scanWanted(m_session.frame()->request.scan); // the one whose sensor is shown, and no more playing
    const LiveRequest& request = m_session.request();
    const PoseEdits last = request.poseEdits;
    const bool goesOn =
        sensor && m_nudging.isActive() && last && last->scan == request.scan && last != m_saved;
    edit(goesOn ? last->before : last, request.scan,
         sensor ? *sensor * m_session.frame()->sensorOnScan.inverse()
                : request.document->sequence->poses[request.scan]);
    m_nudging.start();
}

bool PoseEditor::isSensorMoved() const
{
    const LiveRequest& request = m_session.request();
    return request.options.pose ||
           (hasPoses() && editedPose(*request.document->sequence, request.poseEdits, request.scan) !=
                              request.document->sequence->poses[request.scan]);
}

void PoseEditor::snap()
{
    if (!hasPoses())
        return;
    m_session.tasks().start("snap", [this, request = m_session.request()](const Progress& progress) {
        return [this, request, pose = snappedPose(request, progress)] {
            const LiveRequest& now = m_session.request();
            if (now.document != request.document || now.poseEdits != request.poseEdits)
                return;
            if (!pose) {
                emit told(tr("No pose nearby fits the map better. If this one is far off, first nudge it to "
                             "within a metre or two."));
                return;
            }
            const Pose before = editedPose(*request.document->sequence, request.poseEdits, request.scan);
            m_nudging.stop();
            edit(request.poseEdits, request.scan, *pose);
            score();
            emit told(qtFormat("Snapped the scan {} by {:.3f} m and {:.2f}°",
                               printable(request.document->sequence->scanNames[request.scan]),
                               distanceBetween(before, *pose), degreesBetween(before, *pose)));
        };
    });
}

void PoseEditor::undo()
{
    if (const PoseEdits last = m_session.request().poseEdits; canUndo()) {
        m_nudging.stop();
        m_undone.push_back(last);
        show(last->before);
        emit scanWanted(last->scan);
        score();
    }
}

void PoseEditor::redo()
{
    if (!canRedo())
        return;
    const PoseEdits next = m_undone.back();
    m_undone.pop_back();
    show(next);
    emit scanWanted(next->scan);
    score();
}

void PoseEditor::save(const Path& path, const std::function<void()>& then)
{
    m_session.tasks().start({}, [this, path, then, request = m_session.request()](const Progress&) {
        std::vector<std::string> lines = Sequence(request.editedSequence()).writePoses(path);
        lines.insert(lines.begin(), "Wrote " + path.string());
        return [this, then, request, lines] {
            if (m_session.request().document == request.document)
                m_saved = request.poseEdits;
            emit told(qtMessage(joined(lines, "\n")));
            emit changed();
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
