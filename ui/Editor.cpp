#include "ui/Editor.h"

#include "pipeline/live/Corrections.h"

namespace rangeloom {

class Editor::Command : public QUndoCommand {
public:
    Command(Editor& editor, const QString& name, Edits after, Step step)
        : QUndoCommand(name), m_editor(editor), m_before(editor.edits()), m_after(std::move(after)),
          m_scan(editor.m_session.request().scan), m_step(step)
    {
    }

    const Edits& after() const { return m_after; }

    int id() const override { return 0; }
    void undo() override { m_editor.restore(m_before, m_scan); }
    void redo() override { m_editor.restore(m_after, m_scan); }

    bool mergeWith(const QUndoCommand* other) override
    {
        const auto& next = dynamic_cast<const Command&>(*other);
        if (next.m_step == Step::New || next.text() != text() || next.m_scan != m_scan)
            return false;
        m_after = next.m_after;
        return true;
    }

private:
    Editor& m_editor;
    Edits m_before, m_after;
    std::int64_t m_scan;
    Step m_step;
};

Editor::Editor(Session& session) : m_session(session)
{
    connect(&session, &Session::documentShown, this, [this] {
        if (!m_session.isReload()) {
            m_history.clear();
            m_saved = {};
            m_cleaned = nullptr;
        }
        emit changed();
    });
    connect(&session, &Session::takenBack, this, [this] { // an edit that could not be shown is undone
        const auto* last = dynamic_cast<const Command*>(m_history.command(m_history.index() - 1));
        if (last && last->after() != edits())
            undo();
    });
}

bool Editor::isOn(const DocumentPtr& document) const
{
    const std::optional<Frame>& frame = m_session.frame();
    return frame && frame->request.document == document && m_session.request().document == document;
}

void Editor::edit(const QString& name, const std::function<void(Edits&)>& change, Step step)
{
    if (!isOn(m_session.request().document))
        return;
    m_mayContinue &= step == Step::Continued;
    Edits after = edits();
    change(after);
    if (after == edits())
        return;
    m_history.push(
        new Command(*this, name, after, std::exchange(m_mayContinue, true) ? Step::Continued : Step::New));
    emit changed();
}

void Editor::undo()
{
    if (isOn(m_session.request().document)) {
        m_mayContinue = false;
        m_history.undo();
        emit changed();
    }
}

void Editor::redo()
{
    if (isOn(m_session.request().document)) {
        m_mayContinue = false;
        m_history.redo();
        emit changed();
    }
}

void Editor::show(const Edits& edits)
{
    m_session.change([&](LiveRequest& request) {
        if (edits.poses != request.edits.poses)
            request.options.pose.reset();
        request.edits = edits;
        request.cleaned = m_cleaned && m_cleaned->poses == edits.poses ? m_cleaned : nullptr;
    });
}

void Editor::restore(const Edits& edits, std::int64_t scan)
{
    const LiveRequest& request = m_session.request();
    const bool showsOnlyThere = edits.poses != request.edits.poses || request.document->playsScansAlone();
    show(edits);
    if (showsOnlyThere)
        emit scanWanted(scan);
}

void Editor::takeCleaning(const std::shared_ptr<const CleanedMap>& cleaned)
{
    m_cleaned = cleaned;
    show(Edits(edits()));
    emit changed();
}

std::vector<UnsavedWork> Editor::unsavedWork() const
{
    const Edits& now = edits();
    std::vector<UnsavedWork> work;
    if (hasUnsavedPoses())
        work.push_back({UnsavedWork::Poses});
    if (now.corrections != Corrections() && now.corrections != m_saved.corrections)
        work.push_back({UnsavedWork::Cleaning});
    for (const auto& [kind, set] : {std::pair(UnsavedWork::Hiding, &Edits::hidden),
                                    std::pair(UnsavedWork::Selection, &Edits::selected)}) {
        for (const auto& [part, points] : (now.*set).parts()) {
            if (points != (m_saved.*set).of(part))
                work.push_back({kind, part});
        }
    }
    const auto isSaved = [&](const Measurement& each) {
        return std::ranges::count(m_saved.measurements, each) > 0;
    };
    if (!std::ranges::all_of(now.measurements, isSaved))
        work.push_back({UnsavedWork::Measurements});
    return work;
}

void Editor::noteSaved(const LiveRequest& request, const std::function<void(Edits&, const Edits&)>& take)
{
    if (isOn(request.document))
        take(m_saved, request.edits);
    emit changed();
}

} // namespace rangeloom
