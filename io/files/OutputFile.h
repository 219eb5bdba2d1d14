// Safe writing: data goes to a hidden file beside the target, which takes its name only on commit().
#pragma once

#include "core/Error.h"

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

namespace rangeloom {

class OutputFile {
public:
    explicit OutputFile(Path path);
    ~OutputFile(); // removes what was not committed
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    // For long work to fail before it starts.
    static void checkWritable(const Path& path) { const OutputFile trial(path); }

    void write(const void* data, std::int64_t bytes);
    void write(std::string_view text) { write(text.data(), std::int64_t(text.size())); }
    void seek(std::int64_t offset); // for the next write
    void commit();

    // Whether the target exists, and already holds the bytes that were written.
    bool equalsTarget() const;

    const Path& path() const { return m_path; }
    const Path& temporaryPath() const { return m_temporary; } // for libraries that open files themselves

private:
    [[noreturn]] void failWithErrno() const;

    Path m_path, m_temporary;
    int m_descriptor = -1; // locked for as long as the temporary file exists
};

void writeText(const Path& path, std::string_view text);

// It need not exist. Throws FileError.
void removeFile(const Path& path);

// Creates a folder for outputs, and removes from it the temporary files of runs that were killed. Those of a
// live run, on any host that shares the folder, are locked and stay.
void prepareFolder(const Path& folder);

// Whether two paths lead to one place, which need not exist yet.
bool isSamePlace(const Path& a, const Path& b);

// The files that a job reads, so that no output replaces one, under whatever name or link.
class InputGuard {
public:
    explicit InputGuard(const std::vector<Path>& inputs);
    bool contains(const Path& path) const;
    void check(const Path& output) const; // throws FileError if it does

private:
    std::set<std::pair<std::uint64_t, std::uint64_t>> m_files; // device and inode
};

} // namespace rangeloom
