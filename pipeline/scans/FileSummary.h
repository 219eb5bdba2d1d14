// What a file holds, for a user who asks.
#pragma once

#include "core/Table.h"
#include "rangeloom/Cloud.h"

namespace rangeloom {

struct FileSummary {
    std::string format;
    std::optional<std::int64_t> frames = 1; // or scans; unset until one of several topics is chosen

    // As stored, with its labels: a recording's first frame, or all of any other file.
    std::optional<Table> table = {};
    FiniteBounds bounds = {}; // in the file's own units
    LengthUnit unit = {}, heightUnit = {};

    bool isRecording = false;
    std::vector<RecordedTopic> topics = {};
    std::string topic = {};
    std::exception_ptr refusal = {}; // of a recording whose topics can be listed, but hold no clouds

    std::vector<std::string> notes = {};
};

FileSummary summariseFile(const Path& path, const ReadOptions& options, const Progress& progress);

} // namespace rangeloom
