// Every change to the Edits of the document that is shown goes through this, so that it can be undone, and so
// that what is unsaved is known.
#pragma once

#include "ui/Session.h"

#include <QUndoStack>

namespace rangeloom {

struct UnsavedWork {
    enum Kind { Poses, Cleaning, Hiding, Selection, Measurements };

    Kind kind;
    std::int64_t part = 0; // of the document, for points
};

class Editor : public QObject {
    Q_OBJECT
public:
    explicit Editor(Session& session);

    // Of a drag, each step but the first continues the one before, and they are undone as one.
    enum class Step { New, Continued };

    const Edits& edits() const { return m_session.request().edits; }
    bool isOn(const DocumentPtr& document) const; // that is shown, with no other on its way

    // `name` follows "Undo". An edit that changes nothing is not kept.
    void edit(const QString& name, const std::function<void(Edits&)>& change, Step step = Step::New);
    void undo();
    void redo();
    const QUndoStack& history() const { return m_history; }

    // It is shown whenever the poses are those that it was made under.
    void takeCleaning(const std::shared_ptr<const CleanedMap>& cleaned);

    // What would be lost with the document.
    bool hasUnsavedPoses() const { return edits().poses && edits().poses != m_saved.poses; }
    std::vector<UnsavedWork> unsavedWork() const;
    bool hasUnsavedWork() const { return !unsavedWork().empty(); }

    // `take` copies what was written from the edits of that request.
    void noteSaved(const LiveRequest& request,
                   const std::function<void(Edits& saved, const Edits& written)>& take);

signals:
    void changed();
    void scanWanted(qint64 scan); // on which an edit was made that has been undone or redone

private:
    class Command;

    void show(const Edits& edits);
    void restore(const Edits& edits, std::int64_t scan);

    Session& m_session;
    QUndoStack m_history;
    bool m_mayContinue = false; // the last step in the history is of the drag that goes on
    Edits m_saved;
    std::shared_ptr<const CleanedMap> m_cleaned;
};

} // namespace rangeloom
