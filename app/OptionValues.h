// Reads the values of options as people type them. Each of these throws UsageError.
#pragma once

#include "app/Arguments.h"

namespace rangeloom {

// "64", "0.5" or, for whole numbers, "9M" and "1e6".
double parseSetting(const Setting& setting, std::string_view text);

// `count` finite numbers with commas between. `usage` starts the error's message.
std::vector<double> numberList(const std::string& text, size_t count, const std::string& usage);

// Any number of them.
std::vector<double> parseNumbers(const std::string& text, const std::string& flag);

// "4G", "512MiB" or "1.5 GB", all in powers of 1,024.
std::int64_t parseBytes(const std::string& text, const std::string& flag);

Pose parsePose(const std::string& text, const std::string& flag);
Vector3 parsePlace(const std::string& text, const std::string& flag);
CarrierBox parseCarrier(const std::string& text);

ClipBox parseClip(const std::string& text);
ColourLimits parseLimits(const std::string& text, const std::string& flag);

OrbitCamera parseCamera(const std::string& text);
std::pair<int, int> parseSize(const std::string& text); // "1920x1080"
std::array<double, 4> parsePart(const std::string& text);

struct PoseNoise {
    double positionM, angleDeg;
};
PoseNoise parsePoseNoise(const std::string& text);

Frames parseFrames(const std::string& text);
Shard parseShard(const std::string& text);

} // namespace rangeloom
