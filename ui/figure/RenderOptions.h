// What the window shows, as options for the command line.
#pragma once

#include "pipeline/live/FigureOptions.h"
#include "pipeline/live/LiveFrame.h"
#include "pipeline/live/OpenDocument.h"

namespace rangeloom {

// The flag of an option that the library calls by this name. Only the program knows those.
using FlagFor = std::function<std::string(std::string_view)>;

// Both are ready for a POSIX shell, whatever a name or a path holds.
std::string clipOptionText(const ClipBox& box, const FlagFor& flagFor);
std::string renderOptionsText(const LiveFrame& frame, const Source& source, const FigureOptions& figure,
                              const FlagFor& flagFor);

} // namespace rangeloom
