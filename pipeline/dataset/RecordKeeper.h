// Keeps a data set's record true while its images are written, also by several shards at once. The caller
// holds a FolderLock::Turn for all that touches the folder.
#pragma once

#include "core/Stopwatch.h"
#include "io/metadata/ExportRecord.h"
#include "rangeloom/Shard.h"

#include <set>

namespace rangeloom {

class RecordKeeper {
public:
    // `images` are those of the whole job.
    RecordKeeper(Path folder, const std::vector<Path>& images, const Shard& shard);

    // Without the images that are not there.
    std::optional<ExportRecord> read() const;

    // The text that the record takes before the first image is written. Every image of this shard is in it,
    // so that a kill cannot leave one that a later export would not know of.
    std::string textAtStart(ExportRecord record) const;

    // Notes an image that has been written. Returns whether it is time to flush().
    bool add(const std::string& image, const ImageOrigin& origin);
    void flush();

    // Writes the record anew, with one entry for each image.
    void finish(ExportRecord record) const;

private:
    void dropMissing(ExportRecord& record) const;
    void addOtherShards(ExportRecord& record) const;

    Path m_folder;
    bool m_isShared;
    std::set<std::string> m_ownImages;
    std::map<std::string, ImageOrigin> m_unflushed;
    Stopwatch m_sinceFlush;
};

} // namespace rangeloom
