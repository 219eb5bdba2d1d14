// What the commands print. Results go to standard output; notes and progress go to standard error.
#pragma once

#include "core/NoteList.h"
#include "rangeloom/Dataset.h"

#include <nlohmann/json.hpp>

namespace rangeloom {

using Json = nlohmann::ordered_json;

// A command has reported its failures itself, and exits with 1.
struct PartlyFailed {};

// Draws a bar on a terminal and a line every few seconds elsewhere. Ctrl-C cancels the work; another, two
// seconds on, kills it.
Progress consoleProgress();

// These two spell the library's options as flags.
void printNote(const std::string& text);
void printNotes(const std::vector<std::string>& notes);
void printLine(const std::string& text);

std::string jsonText(const Json& json);
void printJson(const Json& json);

std::vector<std::string> messagesOf(const std::vector<ScanFailure>& failures);

Json toJson(const Counts& counts);
Json notesJson(const std::vector<std::string>& notes); // with flags too

} // namespace rangeloom
