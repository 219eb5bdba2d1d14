// The hidden file in which a data set's folder records what each image was made from, so that a later export
// can tell which images are up to date and which would not belong with its own.
#pragma once

#include "core/Error.h"

#include <cstdint>
#include <fstream>
#include <map>
#include <optional>
#include <vector>

namespace rangeloom {

// The "export" text of a data set's sensor.json: what the images are of, and then each setting.
class ExportSettings {
public:
    explicit ExportSettings(std::string text) : m_text(std::move(text)) {}

    ExportSettings& add(std::string_view key, std::string_view value = {});

    // As it reads back from JSON, whatever bytes a name held.
    std::string text() const;

    // Such as "width 1024 there, and width 256 here".
    std::string differenceFrom(const ExportSettings& there) const;

private:
    std::string m_text;
};

// Checksums of all that an image depends on. They are all zero where that is not known.
struct ImageOrigin {
    std::uint64_t model = 0, settings = 0;
    std::uint64_t scan = 0;        // the stamp of the scan's file
    std::uint64_t otherInputs = 0; // and of its labels, the map or the earlier scan

    bool isKnown() const { return *this != ImageOrigin(); }
    bool operator==(const ImageOrigin&) const = default;
};

struct ExportRecord {
    std::string settings;                      // of the last export
    std::map<std::string, ImageOrigin> images; // by file name

    // Nothing if the folder has none.
    static std::optional<ExportRecord> read(const Path& folder);
    void write(const Path& folder) const;
};

// Adds to a folder's record, image by image, so that it is still true if the process is killed.
class ExportJournal {
public:
    explicit ExportJournal(const Path& folder);
    void add(const std::string& image, const ImageOrigin& origin);

private:
    Path m_path;
    std::ofstream m_file;
};

} // namespace rangeloom
