// What a click or a drag in either view does: pinning a point, measuring, selecting, and correcting a
// cleaning.
#pragma once

#include "pipeline/live/Outline.h"
#include "ui/Editor.h"

#include <deque>

namespace rangeloom {

class Views;

enum class Tool { None, Measure, Select, Clip, Correct };
enum class OutlineShape { Rectangle, Lasso };

class Tools : public QObject {
    Q_OBJECT
public:
    Tools(Session& session, Editor& editor, Views& views);

    Tool chosen() const { return m_chosen; }
    void choose(Tool tool);
    OutlineShape shape() const { return m_shape; }
    void setShape(OutlineShape shape) { m_shape = shape; }

    // Drops the pin; with none, the selection; with neither, the tool.
    void stepBack();

    // From the views.
    void click(const PickRequest& place, Qt::KeyboardModifiers keys);
    void doubleClick() { ++m_doubleClicks; } // which takes back the click before it, unless that only pinned
    void startOutline(Qt::KeyboardModifiers keys);
    void outline(const Outline& outline); // as often as it changes, of which the latest is taken

    const std::optional<Pick>& pinned() const { return m_pinned; }
    bool hasReadout() const;
    void copyReadout(); // of the pin, or else of the measurements
    void clearMeasurements();

    PointBits selection() const;
    void clearSelection();
    void hideSelection();
    void keepOnlySelection();
    void showAll();
    void markSelection(PointLabel label);

signals:
    void changed(); // the tool or the pin
    void outlineStarted();
    void told(const QString& text);

private:
    enum class Combine { Replace, Add, Subtract };

    struct Gesture {
        Combine combine = Combine::Replace;
        std::optional<PointBits> before; // the selection, once the gesture has had a result
    };

    struct Waiting {
        Outline outline;
        std::shared_ptr<Gesture> gesture;
    };

    void pin(const std::optional<Pick>& pick);
    void take(const std::optional<Pick>& pick);
    void correctObject(const Pick& pick);
    void selectNext();
    void takeSelection(Gesture& gesture, std::int64_t part, const PointBits& within);
    void useSelection(const QString& name, const std::function<void(Edits&, const PointBits&)>& use);

    Session& m_session;
    Editor& m_editor;
    Views& m_views;
    Tool m_chosen = Tool::None;
    OutlineShape m_shape = OutlineShape::Rectangle;
    std::optional<Pick> m_pinned;
    LiveRequest m_pinnedIn;
    int m_doubleClicks = 0;
    std::shared_ptr<Gesture> m_gesture;
    std::deque<Waiting> m_waiting; // the latest outline of each gesture
};

} // namespace rangeloom
