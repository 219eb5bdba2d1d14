#include "pipeline/dataset/RecordKeeper.h"

#include "io/files/Folder.h"
#include "io/files/OutputFile.h"

namespace rangeloom {

RecordKeeper::RecordKeeper(Path folder, const std::vector<Path>& images, const Shard& shard)
    : m_folder(std::move(folder)), m_isShared(!shard.isWhole())
{
    for (std::int64_t i = shard.first(std::ssize(images)); i < shard.end(std::ssize(images)); ++i)
        m_ownImages.insert(images[i].filename());
}

// One listing of the folder is quicker than a look at each file, above all over a network.
void RecordKeeper::dropMissing(ExportRecord& record) const
{
    std::set<std::string> present;
    for (const auto& entry : entriesOf(m_folder))
        present.insert(entry.path().filename());
    std::erase_if(record.images, [&](const auto& entry) { return !present.contains(entry.first); });
}

void RecordKeeper::addOtherShards(ExportRecord& record) const
{
    if (const std::optional<ExportRecord> stored = m_isShared ? ExportRecord::read(m_folder) : std::nullopt) {
        for (const auto& [image, origin] : stored->images) {
            if (!m_ownImages.contains(image))
                record.images[image] = origin;
        }
    }
}

std::optional<ExportRecord> RecordKeeper::read() const
{
    std::optional<ExportRecord> record = ExportRecord::read(m_folder);
    if (record)
        dropMissing(*record);
    return record;
}

std::string RecordKeeper::textAtStart(ExportRecord record) const
{
    for (const std::string& image : m_ownImages)
        record.images.try_emplace(image);
    addOtherShards(record);
    return record.text();
}

bool RecordKeeper::add(const std::string& image, const ImageOrigin& origin)
{
    constexpr double sharedEveryMs = 2000; // many shards would wait for each other at every image
    m_unflushed[image] = origin;
    return !m_isShared || m_sinceFlush.ms() > sharedEveryMs;
}

void RecordKeeper::flush()
{
    ExportRecord::append(m_folder, std::exchange(m_unflushed, {}));
    m_sinceFlush.lapMs();
}

void RecordKeeper::finish(ExportRecord record) const
{
    dropMissing(record);
    addOtherShards(record);
    writeText(ExportRecord::pathIn(m_folder), record.text());
}

} // namespace rangeloom
