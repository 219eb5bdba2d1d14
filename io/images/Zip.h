// Zip archives, through libzip.
#pragma once

#include "io/images/Npy.h"

namespace rangeloom {

// Its bytes are `head` and then `data`, which are not copied.
struct ZipMember {
    std::string name, head;
    std::string_view data;
};

// Uncompressed and with a fixed date, so that equal members give equal bytes.
void writeZip(OutputFile& file, const std::vector<ZipMember>& members);

// Calls `visit` for each member. One that is read to its end has its checksum verified.
void forEachZipMember(
    const InputFile& file,
    const std::function<void(const std::string& name, std::int64_t bytes, const ByteReader&)>& visit);

} // namespace rangeloom
