// A file read by position, from any thread. It is not mapped: one that shrinks gives an error, not SIGBUS.
#pragma once

#include "core/Error.h"

#include <cstdint>

namespace rl {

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

// ".pcd", for "A.PCD" too.
std::string endingOf(const Path& path);

} // namespace rl
