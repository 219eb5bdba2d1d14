// The clouds of a recording's topic, as scans.
#pragma once

#include "io/clouds/StoredScans.h"
#include "io/recordings/MessageCursor.h"
#include "io/recordings/Recording.h"

namespace rangeloom {

// The topic of that name; or for an empty name, the only one with clouds. Throws UsageError, listing them, if
// that leaves doubt, and FileError if there is none.
const Channel& cloudTopicOf(const Recording& recording, const std::string& name);

// The header of a cloud, without its points. A stamp of 0 was never set, and gives way to the time of
// logging.
MessageHeader readCloudHeader(const Recording& recording, const Message& message);

StoredScans recordedClouds(const RecordingPtr& recording, const Channel& topic);

// "1700000000.100000000"
std::string stampText(std::int64_t stampNs);
double secondsOfStamp(std::int64_t stampNs);

} // namespace rangeloom
