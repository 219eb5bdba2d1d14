// What the commands print. Results go to standard output; notes and progress go to standard error.
#pragma once

#include "core/Progress.h"
#include "core/RangeImage.h"

#include <nlohmann/json.hpp>

namespace rl {

using Json = nlohmann::ordered_json;

// A command has reported its failures itself, and exits with 1.
struct PartlyFailed {};

// Draws a bar on a terminal and a line every few seconds elsewhere. Ctrl-C cancels the work; another, two
// seconds on, kills it.
Progress consoleProgress();

void printNote(const std::string& text);
void printNotes(const std::vector<std::string>& notes);
void printLine(const std::string& text);

std::string jsonText(const Json& json);
void printJson(const Json& json);

Json toJson(const Counts& counts);

} // namespace rl
