#include "ui/tools/Tools.h"

#include "pipeline/live/Corrections.h"
#include "pipeline/live/FrameRenderer.h"
#include "ui/Text.h"
#include "ui/tools/ToolPointer.h"
#include "ui/view/Views.h"

#include <QApplication>
#include <QClipboard>

namespace rangeloom {
namespace {

// Whether a point's read-out is the same in both.
bool sameReadouts(const LiveRequest& a, const LiveRequest& b)
{
    const auto decisive = [](const LiveRequest& request) {
        Edits edits = request.edits;
        edits.selected = {};
        edits.measurements = {};
        return std::tuple(request.options, request.scan, request.layer, request.cleaned, request.hideRemoved,
                          edits);
    };
    return decisive(a) == decisive(b);
}

} // namespace

Tools::Tools(Session& session, Editor& editor, Views& views)
    : m_session(session), m_editor(editor), m_views(views)
{
    new ToolPointer(*this, *views.cloud());
    new ToolPointer(*this, *views.range());
    connect(&session, &Session::documentShown, this, [this] {
        m_waiting.clear();
        pin({});
    });
    connect(&session, &Session::frameShown, this, [this](const Frame& frame) {
        if (!m_pinned || sameReadouts(m_pinnedIn, frame.request))
            return;
        if (m_chosen == Tool::Measure) // which needs only the point, and no longer knows its pixel
            m_views.range()->showPin({});
        else
            pin({});
    });
    connect(&editor, &Editor::changed, this, [this] {
        if (m_chosen == Tool::Correct && !m_session.request().cleaned)
            choose(Tool::None);
    });
}

void Tools::choose(Tool tool)
{
    m_chosen = tool;
    m_views.cloud()->setOrbitButton(tool == Tool::Select ? Qt::RightButton : Qt::LeftButton);
    m_views.cloud()->setShowsClipBox(tool == Tool::Clip);
    pin({});
}

void Tools::stepBack()
{
    if (m_pinned)
        pin({});
    else if (!selection().empty())
        clearSelection();
    else
        choose(Tool::None);
}

void Tools::pin(const std::optional<Pick>& pick)
{
    m_pinned = pick;
    m_pinnedIn = pick ? m_session.request() : LiveRequest();
    m_views.cloud()->showPin(pick, m_chosen == Tool::Measure ? CloudView::Pin::StartsLine
                                                             : CloudView::Pin::ShowsReadout);
    m_views.range()->showPin(pick);
    emit changed();
}

void Tools::click(const PickRequest& place, Qt::KeyboardModifiers keys)
{
    if (m_chosen == Tool::Select && keys != Qt::NoModifier)
        return;
    // A double click turns the view about a point, and must not also edit. So a click that would waits for
    // one.
    const bool edits = m_chosen == Tool::Select || m_chosen == Tool::Correct;
    const auto end = std::chrono::steady_clock::now() +
                     std::chrono::milliseconds(edits ? QApplication::doubleClickInterval() : 0);
    const auto work = [this, place, end, tool = m_chosen, gesture = m_gesture,
                       doubleClicks = m_doubleClicks](const Progress&) {
        std::optional<Pick> pick;
        DocumentPtr document;
        m_session.worker().withRenderer([&](FrameRenderer& renderer) {
            pick = renderer.pick(place);
            document = renderer.document();
        });
        std::this_thread::sleep_until(end);
        return [=, this] {
            if (m_editor.isOn(document) && tool == m_chosen && gesture == m_gesture &&
                doubleClicks == m_doubleClicks)
                take(pick);
        };
    };
    m_session.tasks().start({}, work, Tasks::Brief);
}

void Tools::take(const std::optional<Pick>& pick)
{
    if (m_chosen == Tool::Select) {
        clearSelection();
    } else if (m_chosen == Tool::Correct) {
        if (pick)
            correctObject(*pick);
    } else if (m_chosen != Tool::Measure || !m_pinned) {
        pin(pick);
    } else if (pick && pick->point != m_pinned->point) {
        const Measurement measurement{m_pinned->point, pick->point};
        pin({});
        m_editor.edit(tr("measuring"), [&](Edits& edits) { edits.measurements.push_back(measurement); });
    }
}

void Tools::correctObject(const Pick& pick)
{
    const LiveRequest& request = m_session.request();
    if (!request.cleaned || !pick.indexInMap)
        return;
    m_session.tasks().start({}, [this, request, index = *pick.indexInMap](const Progress& progress) {
        return [this, request, index, points = objectAt(request, index, progress)] {
            if (!m_editor.isOn(request.document))
                return;
            if (points.empty()) {
                emit told(
                    tr("That point is on the ground, which is no object. Select points there to mark them."));
                return;
            }
            const bool putsBack = isRemoved(*request.cleaned, request.edits.corrections, index);
            emit told({});
            m_editor.edit(
                putsBack ? tr("putting an object back") : tr("removing an object"), [&](Edits& edits) {
                    edits.corrections.mark(points, putsBack ? PointLabel::Static : PointLabel::Moving);
                });
        };
    });
}

bool Tools::hasReadout() const
{
    return m_pinned || !m_editor.edits().measurements.empty();
}

void Tools::copyReadout()
{
    if (hasReadout())
        QGuiApplication::clipboard()->setText(
            qt(m_pinned ? m_pinned->text() : measurementTable(m_editor.edits().measurements, '\t')));
}

void Tools::clearMeasurements()
{
    pin({});
    m_editor.edit(tr("clearing the measurements"), [](Edits& edits) { edits.measurements.clear(); });
}

void Tools::startOutline(Qt::KeyboardModifiers keys)
{
    const Combine combine = keys & Qt::ControlModifier ? Combine::Subtract
                            : keys & Qt::ShiftModifier ? Combine::Add
                                                       : Combine::Replace;
    if (!m_session.tasks().isRunning("select")) // what was waiting when that was cancelled
        m_waiting.clear();
    m_gesture = std::make_shared<Gesture>(Gesture{combine});
    emit outlineStarted();
}

void Tools::outline(const Outline& outline)
{
    if (!m_waiting.empty() && m_waiting.back().gesture == m_gesture)
        m_waiting.pop_back();
    m_waiting.push_back({outline, m_gesture});
    if (!m_session.tasks().isRunning("select"))
        selectNext();
}

void Tools::selectNext()
{
    if (m_waiting.empty())
        return;
    const auto work = [this, next = m_waiting.front()](const Progress&) {
        PointBits within;
        LiveRequest of;
        m_session.worker().withRenderer([&](FrameRenderer& renderer) {
            within = renderer.select(next.outline);
            of = renderer.frame().request;
        });
        return [this, next, within, of] {
            if (m_editor.isOn(of.document))
                takeSelection(*next.gesture, of.part(), within);
            selectNext();
        };
    };
    m_waiting.pop_front();
    m_session.tasks().start("select", work, Tasks::Brief);
}

void Tools::takeSelection(Gesture& gesture, std::int64_t part, const PointBits& within)
{
    const PointBits now = m_editor.edits().selected.of(part), before = gesture.before.value_or(now);
    const PointBits after = gesture.combine == Combine::Replace ? within
                            : gesture.combine == Combine::Add   ? before | within
                                                                : before.without(within);
    m_editor.edit(
        tr("selecting"), [&](Edits& edits) { edits.selected.set(part, after); },
        gesture.before ? Editor::Step::Continued : Editor::Step::New);
    gesture.before = before;
}

PointBits Tools::selection() const
{
    const LiveRequest& request = m_session.request();
    return request.document ? request.edits.selected.of(request.part()) : PointBits();
}

// Each use of a selection ends it.
void Tools::useSelection(const QString& name, const std::function<void(Edits&, const PointBits&)>& use)
{
    if (const PointBits points = selection(); !points.empty()) {
        m_editor.edit(name, [&](Edits& edits) {
            use(edits, points);
            edits.selected.set(m_session.request().part(), {});
        });
    }
}

void Tools::clearSelection()
{
    useSelection(tr("clearing the selection"), [](Edits&, const PointBits&) {});
}

void Tools::hideSelection()
{
    useSelection(tr("hiding points"), [this](Edits& edits, const PointBits& points) {
        const std::int64_t part = m_session.request().part();
        edits.hidden.set(part, edits.hidden.of(part) | points);
    });
}

void Tools::keepOnlySelection()
{
    useSelection(tr("keeping only the selection"), [this](Edits& edits, const PointBits& points) {
        edits.hidden.set(m_session.request().part(), points.inverted());
    });
}

void Tools::showAll()
{
    m_editor.edit(tr("showing all points"), [](Edits& edits) {
        edits.hidden = {};
        edits.hiddenClasses = {};
    });
}

void Tools::markSelection(PointLabel label)
{
    if (m_session.request().cleaned) {
        useSelection(label == PointLabel::Static ? tr("marking points as static")
                                                 : tr("marking points as moving"),
                     [&](Edits& edits, const PointBits& points) { edits.corrections.mark(points, label); });
    }
}

} // namespace rangeloom
