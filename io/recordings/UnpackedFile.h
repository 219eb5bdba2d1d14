// A Zstandard file, unpacked into the system's folder for temporary files. The copy has no name there, so it
// goes with this object or with the process.
#pragma once

#include "rangeloom/Progress.h"

#include <cstdio>
#include <memory>

namespace rangeloom {

class UnpackedFile {
public:
    // `checkStart` gets the first bytes, and throws if the rest is not worth unpacking.
    UnpackedFile(const Path& packed, const std::function<void(std::string_view)>& checkStart,
                 const Progress& progress);

    Path path() const;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_file;
};

} // namespace rangeloom
