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

    int id() const override { return 0; }
    void undo() override { m_editor.restore(m_before, m_scan); }
    void redo() override { m_editor.restore(m_after, m_scan); }

    bool mergeWith(const QUndoCommand* other) override
    {
        const auto& next = dynamic_cast<const Command&>(*other);
        if (next.m_step == Step::New || next.text() != text() || next.m_scan != m_scan)
            return false;
        m_after = next.m_after;
        setObsolete(m_after == m_before);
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
        m_history.clear();
        m_saved = {};
        m_cleaned = nullptr;
        emit changed();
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
    Edits after = edits();
    change(after);
    if (after == edits())
        return;
    m_history.push(new Command(*this, name, after, step));
    emit changed();
}

void Editor::undo()
{
    if (isOn(m_session.request().document)) {
        m_history.undo();
        emit changed();
    }
}

void Editor::redo()
{
    if (isOn(m_session.request().document)) {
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

bool Editor::hasUnsavedCorrections() const
{
    return edits().corrections != Corrections() && edits().corrections != m_saved.corrections;
}

std::optional<std::int64_t> Editor::partWithUnsavedHiding() const
{
    for (const auto& [part, points] : edits().hidden.parts()) {
        if (points != m_saved.hidden.of(part))
            return part;
    }
    return std::nullopt;
}

void Editor::noteSaved(const LiveRequest& request, const std::function<void(Edits&, const Edits&)>& take)
{
    if (isOn(request.document))
        take(m_saved, request.edits);
    emit changed();
}

} // namespace rangeloom
