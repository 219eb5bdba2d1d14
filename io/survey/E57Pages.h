// An E57 file is pages of 1,024 bytes, each of which ends in a checksum. This reads what lies between those.
#pragma once

#include "io/files/Bytes.h"

namespace rangeloom {

constexpr std::int64_t e57PageBytes = 1024, e57PageDataBytes = 1020;

// The file's own offsets count the checksums. A logical one does not.
inline std::int64_t logicalOffset(std::int64_t physical)
{
    return physical / e57PageBytes * e57PageDataBytes + physical % e57PageBytes;
}

// Throws if the file ends before them, or a page is damaged.
Bytes readLogical(const InputFile& file, std::int64_t offset, std::int64_t bytes);

// CRC-32C, which a page holds with its highest byte first.
std::uint32_t e57Checksum(std::string_view data);

} // namespace rangeloom
