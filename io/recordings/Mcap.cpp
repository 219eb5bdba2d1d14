// MCAP, which ROS 2 records by default. It may hold ROS 1's messages too.
#include "core/Limits.h"
#include "core/Text.h"
#include "io/recordings/ChunkedPart.h"

namespace rangeloom {
namespace {

class Mcap : public ChunkedPart {
public:
    Mcap(const Path& path, const Progress& progress) : ChunkedPart(path, progress) {}

    void open()
    {
        constexpr std::string_view magic = "\x89MCAP0\r\n";
        constexpr std::int64_t magicBytes = magic.size(), footerBytes = recordHeadBytes + 20;
        format = "MCAP";
        Chunk file = wholeFile();
        if (file.read(0, magicBytes).view != magic)
            fail("it is an MCAP of another version than 0");
        const std::int64_t footer = fileBytes() - magicBytes - footerBytes;
        isCut = footer < magicBytes || file.read(footer + footerBytes, magicBytes).view != magic;
        if (!isCut) {
            if (const std::int64_t summary =
                    ByteCursor(file.read(footer + recordHeadBytes, 8).view, "its footer").size64())
                takeDefinitions(summary, footer);
        }
        walk(magicBytes, isCut ? fileBytes() : footer);
    }

private:
    enum Op {
        Footer = 2,
        Schema = 3,
        ChannelData = 4,
        MessageData = 5,
        ChunkData = 6,
        MessageIndex = 7,
        DataEnd = 15
    };
    static constexpr std::int64_t recordHeadBytes = 9;

    struct WaitingChannel {
        std::int64_t id;
        std::string topic, encoding;
    };

    Record recordAt(Chunk& chunk, std::int64_t offset) const override
    {
        constexpr std::int64_t messageHeadBytes = 22;
        const Bytes head = chunk.read(offset, recordHeadBytes + messageHeadBytes);
        ByteCursor cursor(head.view, "a record");
        Record record{cursor.number<std::uint8_t>(), {}, offset + recordHeadBytes, cursor.size64()};
        if (record.kind == 0 || (record.kind == MessageData && record.dataBytes < messageHeadBytes))
            fail("a record is of kind {}, with {} bytes", record.kind, record.dataBytes);
        if (record.kind == MessageData) {
            record.channel = cursor.number<std::uint16_t>();
            cursor.take(4); // its number in the sequence
            record.logNs = cursor.number<std::int64_t>();
            record.dataOffset += messageHeadBytes;
            record.dataBytes -= messageHeadBytes;
        }
        return record;
    }

    // A channel is known once its schema is, which may lie in a chunk that is read later.
    void takeDefinition(Chunk& chunk, const Record& record) override
    {
        if (record.kind != Schema && record.kind != ChannelData)
            return;
        const Bytes data = chunk.read(record.dataOffset, std::min(record.dataBytes, limits::headerBytes));
        ByteCursor cursor(data.view, "a channel or its schema");
        const int id = cursor.number<std::uint16_t>();
        const int schema = record.kind == Schema ? id : cursor.number<std::uint16_t>();
        const std::string name = checkedName(cursor.sizedText());
        if (record.kind == Schema)
            m_types.try_emplace(id, name);
        else
            m_waiting.insert({schema, {id, name, checkedName(cursor.sizedText())}});
        if (m_waiting.size() > limits::topics)
            fail("it is damaged: its channels have no schemas");
        if (!m_types.contains(schema))
            return;
        while (const auto waiting = m_waiting.extract(schema))
            addChannel(waiting.mapped().id, waiting.mapped().topic, m_types[schema],
                       waiting.mapped().encoding);
    }

    bool takeOuterRecord(Chunk& file, const Record& record) override
    {
        if (record.kind == ChunkData)
            return takeChunk(file, record);
        if (record.end() > fileBytes())
            return false;
        if (record.kind == MessageIndex) {
            const Bytes data = dataOf(file, record);
            ByteCursor cursor(data.view, "an index");
            const std::int64_t channel = cursor.number<std::uint16_t>();
            for (ByteCursor entries(cursor.sizedText(), "an index"); !entries.atEnd();)
                addToIndex({channel, entries.number<std::int64_t>(), entries.size64()});
        }
        takeDefinition(file, record);
        return record.kind != DataEnd && record.kind != Footer;
    }

    bool takeChunk(Chunk& file, const Record& record)
    {
        constexpr std::int64_t mostHeadBytes = 64; // with the name of any codec that is read
        const Bytes head = file.read(record.dataOffset, mostHeadBytes);
        if (head.size() < mostHeadBytes && isCut)
            return false;
        ByteCursor cursor(head.view, "a chunk");
        cursor.take(16); // its first and last times
        ChunkPlace place{.bytes = cursor.size64(), .checksum = cursor.number<std::uint32_t>()};
        place.codec = codecNamed(cursor.sizedText());
        place.packedBytes = cursor.size64();
        place.offset = record.dataOffset + head.size() - std::ssize(cursor.rest());
        // Some writers fill in a chunk's sizes last, and until then they are 0 or the greatest number.
        const bool isUnfinished = isCut && (record.dataBytes == 0 || place.packedBytes > UINT32_MAX ||
                                            (place.packedBytes == 0 && record.end() > fileBytes()));
        if (isUnfinished) {
            place.packedBytes = INT64_MAX;
            place.bytes = limits::chunkBytes;
        } else if (place.offset + place.packedBytes > record.end()) {
            fail("it is damaged: a chunk claims {} bytes, in a record of {}", place.packedBytes,
                 record.dataBytes);
        }
        addChunk(place);
        return !isUnfinished;
    }

    std::map<int, std::string> m_types{{0, ""}};  // by the schemas' ids; 0 stands for none
    std::multimap<int, WaitingChannel> m_waiting; // likewise
};

} // namespace

std::unique_ptr<Part> openMcap(const Path& path, const Progress& progress)
{
    auto mcap = std::make_unique<Mcap>(path, progress);
    mcap->open();
    return mcap;
}

} // namespace rangeloom
