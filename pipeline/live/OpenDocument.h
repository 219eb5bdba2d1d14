// From what the user names to the document that is shown.
#pragma once

#include "io/recordings/Recording.h"
#include "pipeline/live/Document.h"
#include "pipeline/scans/SimulatedDrive.h"

namespace rangeloom {

// A file, a folder, or a simulated drive, and how to read it.
struct Source {
    Path path = {};
    std::optional<DriveSpec> drive = {};
    ScanOptions options = {};
    std::optional<std::pair<std::int64_t, std::int64_t>> frames = {};
    Path map = {};
    Path predictions = {}, labelMap = {};
    bool joinsScans = false;                // those of an E57 or a PTX, into one cloud
    std::vector<RecordedTopic> topics = {}; // of a recording, once it has been opened

    std::vector<RecordedTopic> topicsWith(bool RecordedTopic::*holds) const;
};

// `recording` is the source's if that has been opened already, and otherwise null.
DocumentPtr openDocument(const Source& source, const RecordingPtr& recording, const Progress& progress);

// A recording's poses and its map take reading all of it, so its first frame can be shown meanwhile. Null if
// there is only the one, or it is damaged.
DocumentPtr firstFrameOf(const Source& source, const RecordingPtr& recording, const Progress& progress);

} // namespace rangeloom
