// ROS 1's bag, version 2.0.
#include "core/Limits.h"
#include "core/Text.h"
#include "io/recordings/ChunkedPart.h"

namespace rangeloom {
namespace {

// A list of name=value, each after its length. The values may be binary.
class BagFields {
public:
    explicit BagFields(std::string_view bytes) : m_bytes(bytes) {}

    std::optional<std::string_view> find(std::string_view name) const
    {
        for (ByteCursor cursor(m_bytes, "a record's header"); !cursor.atEnd();) {
            std::string_view field = cursor.sizedText();
            if (takeLine(field, '=') == name)
                return field;
        }
        return std::nullopt;
    }

    std::string_view text(std::string_view name) const
    {
        const std::optional<std::string_view> value = find(name);
        if (!value)
            fail("a record lacks the field {}", name);
        return *value;
    }

    ByteCursor value(std::string_view name) const { return {text(name), "a record's field"}; }

private:
    std::string_view m_bytes;
};

std::int64_t takeBagTime(ByteCursor& cursor)
{
    const std::int64_t seconds = cursor.number<std::uint32_t>();
    return seconds * nanosecondsPerSecond + cursor.number<std::uint32_t>();
}

class RosBag : public ChunkedPart {
public:
    RosBag(const Path& path, const Progress& progress) : ChunkedPart(path, progress) {}

    void open()
    {
        constexpr std::string_view firstLine = "#ROSBAG V2.0\n";
        format = "ROS 1 bag";
        Chunk file = wholeFile();
        if (file.read(0, firstLine.size()).view != firstLine)
            fail("it is a ROS bag of another version than 2.0; rosbag fix converts it");
        const Record header = recordAt(file, firstLine.size());
        const BagFields fields(header.head.view);
        if (const auto encryptor = fields.find("encryptor"); encryptor && *encryptor != "rosbag/NoEncryptor")
            fail("it is encrypted; rosbag decrypt gives one that can be read");
        const std::int64_t indexOffset = fields.value("index_pos").size64();
        isCut = indexOffset < header.end() || indexOffset > fileBytes();
        try {
            takeDefinitions(isCut ? fileBytes() : indexOffset, fileBytes());
        } catch (const DataError&) { // the chunks define the connections too
            channels.clear();
        }
        walk(header.end(), isCut ? fileBytes() : indexOffset);
    }

private:
    enum Op { MessageData = 2, IndexData = 4, ChunkData = 5, Connection = 7 };

    Record recordAt(Chunk& chunk, std::int64_t offset) const override
    {
        constexpr std::int64_t lengthBytes = 4;
        const std::int64_t headBytes =
            ByteCursor(chunk.read(offset, lengthBytes).view, "a record").number<std::uint32_t>();
        if (headBytes > limits::headerBytes)
            fail("a record's header claims {}, past the limit of {}", bytesText(double(headBytes)),
                 bytesText(limits::headerBytes));
        const Bytes head = chunk.read(offset + lengthBytes, headBytes + lengthBytes);
        ByteCursor cursor(head.view, "a record");
        const BagFields fields(cursor.take(headBytes));
        Record record{fields.value("op").number<std::uint8_t>(), head.part(0, headBytes),
                      offset + headBytes + 2 * lengthBytes, cursor.number<std::uint32_t>()};
        if (record.kind == MessageData) {
            ByteCursor time = fields.value("time");
            record.logNs = takeBagTime(time);
            record.channel = fields.value("conn").number<std::uint32_t>();
        }
        return record;
    }

    void takeDefinition(Chunk& chunk, const Record& record) override
    {
        if (record.kind != Connection)
            return;
        const BagFields fields(record.head.view);
        const Bytes data = dataOf(chunk, record);
        addChannel(fields.value("conn").number<std::uint32_t>(), fields.text("topic"),
                   BagFields(data.view).text("type"), "ros1");
    }

    bool takeOuterRecord(Chunk& file, const Record& record) override
    {
        const BagFields fields(record.head.view);
        if (record.kind == ChunkData) {
            const bool isUnfinished = isCut && record.dataBytes == 0; // its sizes are written last
            addChunk({record.dataOffset, isUnfinished ? INT64_MAX : record.dataBytes,
                      isUnfinished ? limits::chunkBytes : fields.value("size").number<std::uint32_t>(),
                      codecNamed(fields.text("compression"))});
            return !isUnfinished;
        }
        if (record.end() > fileBytes())
            return false;
        if (record.kind == IndexData) {
            const std::int64_t connection = fields.value("conn").number<std::uint32_t>();
            const Bytes data = dataOf(file, record);
            for (ByteCursor entries(data.view, "an index"); !entries.atEnd();)
                addToIndex({connection, takeBagTime(entries), entries.number<std::uint32_t>()});
        }
        takeDefinition(file, record);
        return true;
    }
};

} // namespace

std::unique_ptr<Part> openRosBag(const Path& path, const Progress& progress)
{
    auto bag = std::make_unique<RosBag>(path, progress);
    bag->open();
    return bag;
}

} // namespace rangeloom
