// Opens the scans that share a file: the frames of a recording, and the stations of an E57 or a PTX.
#pragma once

#include "io/recordings/Recording.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// A recording's file, rosbag2's folder, or any other that has such files and no sequence of scans.
bool isRecording(const Path& path);

// Whether openScans() gives the scans within it, however many those are.
bool holdsScans(const Path& path);

// As openScans() would, for a caller that has opened the recording already.
Sequence openRecordedScans(const RecordingPtr& recording, const ScanOptions& options,
                           const Progress& progress);

// The frame that the options name, or the only one, as a source of one scan.
ScanSource openRecordedFrame(const RecordingPtr& recording, const ReadOptions& options);

// They are not checked: a survey was registered before it was saved, and its stations are too far apart for
// the check of a drive.
void takeSurveyPoses(ScanSource& source, const std::vector<Pose>& poses, const ScanOptions& options);

// Unset for paths that are neither recordings nor one such file. Their poses are settled, but not yet
// checked.
std::optional<ScanSource> openStoredScans(const std::vector<Path>& paths, const ScanOptions& options,
                                          const Progress& progress);

} // namespace rangeloom
