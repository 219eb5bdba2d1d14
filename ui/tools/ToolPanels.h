// The controls of each tool. A panel shows the edits as they stand, and calls the tools.
#pragma once

#include "ui/Exports.h"
#include "ui/tools/Tools.h"

namespace rangeloom {

struct ToolParts {
    Session& session;
    Editor& editor;
    Tools& tools;
    Exports& exports;
};

QWidget* makeMeasurePanel(const ToolParts& parts);
QWidget* makeSelectPanel(const ToolParts& parts);
QWidget* makeCorrectPanel(const ToolParts& parts);
QWidget* makeClipPanel(const ToolParts& parts);

// Calls `show` after each edit and each frame, and when the tool or the pin changes.
void whenChanged(const ToolParts& parts, QWidget* panel, const std::function<void()>& show);

} // namespace rangeloom
