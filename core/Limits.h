// The largest input accepted. docs/formats.md lists the same figures.
#pragma once

#include <cstdint>

namespace rangeloom::limits {

constexpr std::int64_t points = 2'147'483'647;
constexpr int imageWidth = 65'536;
constexpr int imageHeight = 16'384;
constexpr std::int64_t imagePixels = 1 << 26;
constexpr int beams = 1024;
constexpr int ringNumbers = 65'536;
constexpr int layers = 64;
constexpr double beamOffsetM = 10;
constexpr std::int64_t sweepPoints = 1 << 21;  // a larger cloud is never taken for one sweep
constexpr std::int64_t headerBytes = 1 << 20;  // also metadata and sensor files
constexpr std::int64_t maskPixels = 3'000'000; // that an image's metadata can mark as invented
constexpr int stackPlanes = 64;
constexpr int fields = 1024;
constexpr int valuesPerPoint = 65'536;
constexpr int scans = 1'000'000;
constexpr std::int64_t poseFileBytes = 1 << 29;
constexpr std::int64_t exportRecordBytes = std::int64_t(1) << 31;
constexpr std::int64_t lineBytes = 1 << 24;       // of a text cloud
constexpr std::int64_t chunkBytes = 1 << 29;      // of a recording's chunk or message, unpacked
constexpr std::int64_t usedMessages = 20'000'000; // of clouds and poses in a recording
constexpr int topics = 10'000;                    // also a recording's files, and its frames of reference
constexpr std::int64_t nameBytes = 1024;          // of a topic, a type, a frame of reference or a field
constexpr int stations = 10'000;                  // the scans of one PTX
constexpr std::int64_t e57XmlBytes = 1 << 26;
constexpr std::int64_t swelling = 1000;      // how many times larger a compressed file may be when read
constexpr std::int64_t smallBytes = 1 << 24; // what is no larger than this when read may swell by more
constexpr double distanceM = 1e9;
constexpr double floatReachM = 8000; // up to here, float32 holds a coordinate to half a millimetre

} // namespace rangeloom::limits
