// The hidden file in which a data set's folder records what each image was made from, so that a later export
// can tell which images are up to date and which would not belong with its own.
#pragma once

#include "core/Error.h"

#include <cstdint>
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

    // The settings alone, without what the images are of.
    std::string options() const;

    bool has(std::string_view key) const;

    // Whether the images are of scans in that place.
    bool isOf(const std::string& place) const;

    // Such as "width 1024 there, and width 256 here".
    std::string differenceFrom(const ExportSettings& there) const;

private:
    std::string m_text;
};

// Checksums of all that an image depends on. They are all zero where that is not known.
struct ImageOrigin {
    std::uint64_t model = 0, options = 0;
    std::uint64_t poses = 0;  // of the sequence, and which of its scans make the map; 0 if none are used
    std::uint64_t scan = 0;   // fingerprintOf() its file, which tells it from another drive's
    std::uint64_t inputs = 0; // stampOf() that file and its labels, and the map or the earlier scan
    std::uint64_t files = 0;  // stampOf() the image's own files

    bool isKnown() const { return model != 0; }
    bool hasSettingsOf(const ImageOrigin& other) const
    {
        return model == other.model && options == other.options && poses == other.poses;
    }
    bool operator==(const ImageOrigin&) const = default;
};

struct ExportRecord {
    std::string settings;                      // of the last export
    std::map<std::string, ImageOrigin> images; // by file name

    static Path pathIn(const Path& folder);

    // Nothing if the folder has none.
    static std::optional<ExportRecord> read(const Path& folder);
    std::string text() const;

    // Adds to a folder's record, so that it is still true if the process is killed.
    static void append(const Path& folder, const std::map<std::string, ImageOrigin>& images);
};

} // namespace rangeloom
