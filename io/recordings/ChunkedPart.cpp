#include "io/recordings/ChunkedPart.h"

#include "core/Limits.h"

namespace rangeloom {

ChunkedPart::ChunkedPart(const Path& path, const Progress& progress) : m_path(path), m_progress(progress)
{
    const std::int64_t bytes = InputFile(path).size();
    m_chunks.push_back({0, bytes, bytes});
}

Bytes ChunkedPart::dataOf(Chunk& chunk, const Record& record)
{
    checkChunkSize("a record", record.dataBytes);
    Bytes data = chunk.read(record.dataOffset, record.dataBytes);
    if (data.size() < record.dataBytes)
        fail("a record claims {} bytes, where {} are left", record.dataBytes, data.size());
    return data;
}

Bytes ChunkedPart::read(const Message& message, std::int64_t mostBytes, OpenBlocks& open) const
{
    const ChunkPlace& place = m_chunks[message.block];
    const bool isHeld = place.codec != Codec::None || place.checksum != 0;
    const auto chunk = open.find<Chunk>(this, message.block, isHeld ? place.bytes : 0, [&] {
        return std::make_shared<Chunk>(Chunk::sourceOf(m_path), place);
    });
    Record record = recordAt(*chunk, message.offset);
    if (!record.channel || record.end() > place.bytes)
        fail("it is damaged: its index points to no whole message");
    if (mostBytes == wholeMessage)
        chunk->verify();
    record.dataBytes = std::min(record.dataBytes, mostBytes);
    return dataOf(*chunk, record);
}

void ChunkedPart::takeDefinitions(std::int64_t offset, std::int64_t end)
{
    for (Chunk file = wholeFile(); offset < end;) {
        const Record record = recordAt(file, offset);
        if (record.end() > end)
            fail("it is damaged: a record at byte {} claims {} bytes, where {} are left", offset,
                 record.dataBytes, end - record.dataOffset);
        takeDefinition(file, record);
        offset = record.end();
    }
}

void ChunkedPart::walk(std::int64_t offset, std::int64_t end)
{
    Chunk file = wholeFile();
    for (bool goesOn = true; goesOn && offset < end;) {
        m_progress.step("Reading the index", double(offset), double(end));
        Record record;
        try {
            record = recordAt(file, offset);
            if (record.end() > end && !isCut)
                fail("a record claims {} bytes, where {} are left", record.dataBytes,
                     end - record.dataOffset);
        } catch (const DataError& error) {
            if (isCut)
                break;
            fail("it is damaged at byte {}: {}", offset, error.what());
        }
        if (!record.channel) {
            goesOn = takeOuterRecord(file, record);
        } else if (record.end() <= end) {
            closeChunk(LastIndex::Whole);
            addMessage(channelOf(*record.channel), record.logNs, 0, offset);
        }
        offset = record.end();
    }
    closeChunk(isCut ? LastIndex::InDoubt : LastIndex::Whole);
    m_progress = {};
}

void ChunkedPart::addChunk(ChunkPlace place)
{
    closeChunk(LastIndex::Whole);
    if (place.packedBytes > fileBytes() - place.offset) {
        place.packedBytes = std::max<std::int64_t>(0, fileBytes() - place.offset);
        place.mayEndEarly = true;
    }
    if (place.codec == Codec::None && !place.mayEndEarly && place.bytes != place.packedBytes)
        fail("it is damaged: a chunk has {} bytes, and claims {}", place.packedBytes, place.bytes);
    if (place.codec == Codec::None)
        place.bytes = place.packedBytes;
    else
        checkChunkSize("a compressed chunk", place.bytes);
    if (place.bytes > limits::chunkBytes) // it is read message by message
        place.checksum = 0;
    m_chunks.push_back(place);
    m_hasOpenChunk = true;
}

void ChunkedPart::closeChunk(LastIndex index)
{
    const std::vector<IndexEntry> entries = std::exchange(m_index, {});
    if (!std::exchange(m_hasOpenChunk, false))
        return;
    const std::int64_t block = std::ssize(m_chunks) - 1;
    if (entries.empty() || index == LastIndex::InDoubt)
        return scanChunk(block, Wanted::Everything);
    m_unscanned.push_back(block);
    for (const IndexEntry& entry : entries)
        addMessage(channelOf(entry.channel), entry.logNs, block, entry.offset);
}

// A channel is usually defined in the chunk of its first message, which is the latest.
Channel& ChunkedPart::channelOf(std::int64_t id)
{
    while (!channels.contains(id)) {
        if (m_unscanned.empty())
            fail("it is damaged: it has messages of the channel {}, which it never defines", id);
        const std::int64_t block = m_unscanned.back();
        m_unscanned.pop_back();
        scanChunk(block, Wanted::Definitions);
    }
    return channels[id];
}

void ChunkedPart::scanChunk(std::int64_t block, Wanted wanted)
{
    const ChunkPlace place = m_chunks[block];
    Chunk chunk(Chunk::sourceOf(m_path), place);
    for (std::int64_t offset = 0; offset < place.bytes;) {
        m_progress.check();
        Record record;
        try {
            record = recordAt(chunk, offset);
            if (record.end() > place.bytes || chunk.read(record.end() - 1, 1).size() == 0)
                fail("a record claims {} bytes, past the end of its chunk", record.dataBytes);
        } catch (const DataError& error) {
            if (place.mayEndEarly)
                return;
            fail("it is damaged in the chunk at byte {}: {}", place.offset, error.what());
        }
        if (!record.channel)
            takeDefinition(chunk, record);
        else if (wanted == Wanted::Everything)
            addMessage(channelOf(*record.channel), record.logNs, block, offset);
        offset = record.end();
    }
}

} // namespace rangeloom
