// A file read by position, from any thread. It is not mapped: one that shrinks gives an error, not SIGBUS.
#pragma once

#include "core/Error.h"

#include <cstdint>

namespace rangeloom {

class InputFile {
public:
    explicit InputFile(const Path& path);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    const Path& path() const { return m_path; }
    std::int64_t size() const { return m_size; }

    // Reads exactly `bytes`, or throws.
    void read(std::int64_t offset, void* to, std::int64_t bytes) const;

    // Up to `bytes`; fewer at the end of the file.
    std::string text(std::int64_t offset, std::int64_t bytes) const;

private:
    Path m_path;
    int m_descriptor;
    std::int64_t m_size = 0;
};

// A whole text file, without its byte-order mark.
std::string readText(const Path& path, std::int64_t limitBytes);

// Throws if the text starts with UTF-16's byte-order mark.
void refuseUtf16(std::string_view text);

// A number that changes whenever the file is written or replaced, and 0 if there is no such file.
std::uint64_t stampOf(const Path& path);

// From a file's size and a few pieces of it. A copy has the same one, and a file of other data almost never.
// It is 0 if the file cannot be read.
std::uint64_t fingerprintOf(const Path& path);

// In lower case: ".pcd" for "A.PCD".
std::string extensionOf(const Path& path);

} // namespace rangeloom
