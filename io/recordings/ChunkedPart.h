// What a ROS 1 bag and an MCAP share: records, most of them in chunks, and after each chunk an index of its
// messages. A chunk is opened only if its index is missing, or names a channel that is not yet known.
#pragma once

#include "io/recordings/Chunk.h"
#include "io/recordings/Part.h"

#include <optional>

namespace rangeloom {

class ChunkedPart : public Part {
public:
    Bytes read(const Message& message, std::int64_t mostBytes, OpenBlocks& open) const override;

protected:
    struct Record {
        int kind = 0;
        Bytes head = {};
        std::int64_t dataOffset = 0, dataBytes = 0;
        std::optional<std::int64_t> channel = {}; // set for a message
        std::int64_t logNs = 0;

        std::int64_t end() const { return dataOffset + dataBytes; }
    };

    struct IndexEntry {
        std::int64_t channel, logNs, offset;
    };

    ChunkedPart(const Path& path, const Progress& progress);

    // These throw DataError for what is damaged or cut.
    virtual Record recordAt(Chunk& chunk, std::int64_t offset) const = 0;
    virtual void takeDefinition(Chunk& chunk, const Record& record) = 0; // of a channel, if it is one
    // A record outside the chunks that is no message. It may reach beyond the end of a cut file. Returns
    // false if no data follows.
    virtual bool takeOuterRecord(Chunk& file, const Record& record) = 0;

    // Reads the records outside the chunks. In a file that isCut, the first that is not whole ends this.
    void walk(std::int64_t offset, std::int64_t end);
    // The same, for the definitions alone.
    void takeDefinitions(std::int64_t offset, std::int64_t end);

    void addChunk(ChunkPlace place);
    void addToIndex(const IndexEntry& entry) { m_index.push_back(entry); }

    // All of a record's data, within the limit of a chunk.
    static Bytes dataOf(Chunk& chunk, const Record& record);

    std::int64_t fileBytes() const { return m_chunks[0].bytes; }
    Chunk wholeFile() const { return {Chunk::sourceOf(m_path), m_chunks[0]}; }

private:
    enum class Wanted { Definitions, Everything };
    enum class LastIndex { Whole, InDoubt };

    void closeChunk(LastIndex index);
    void scanChunk(std::int64_t block, Wanted wanted);
    Channel& channelOf(std::int64_t id);

    Path m_path;
    Progress m_progress;              // only while it is being opened
    std::vector<ChunkPlace> m_chunks; // the first is the whole file
    std::vector<IndexEntry> m_index;  // of the last chunk
    bool m_hasOpenChunk = false;
    std::vector<std::int64_t> m_unscanned;
};

} // namespace rangeloom
