// One file of a recording, whatever its format: its channels, and where their messages lie.
#pragma once

#include "io/files/Bytes.h"
#include "io/recordings/MessageTypes.h"
#include "rangeloom/Progress.h"

#include <functional>
#include <list>
#include <map>
#include <mutex>

namespace rangeloom {

struct Message {
    std::int64_t logNs = 0;             // when it was stored
    std::int64_t block = 0, offset = 0; // its chunk and its place in that, or its row in a database
    std::uint16_t part = 0;
    MessageKind kind = MessageKind::Other;
    Encoding encoding = Encoding::Other;
};

struct Channel {
    std::string topic, type;
    Encoding encoding = Encoding::Other;
    MessageKind kind = MessageKind::Other;
    std::int64_t count = 0;
    std::vector<Message> messages = {}; // none are kept of the kind Other
};

// The chunks and databases that were used last, so that neighbouring messages share the work of opening them.
class OpenBlocks {
public:
    template <class Block, class Open>
    std::shared_ptr<Block> find(const void* owner, std::int64_t key, std::int64_t bytes, const Open& open)
    {
        return std::static_pointer_cast<Block>(findAny({owner, key}, bytes, open));
    }

private:
    using Key = std::pair<const void*, std::int64_t>;
    struct Entry {
        Key key;
        std::int64_t bytes;
        std::shared_ptr<void> block;
    };

    std::shared_ptr<void> findAny(const Key& key, std::int64_t bytes,
                                  const std::function<std::shared_ptr<void>()>& open);

    std::mutex m_mutex;
    std::list<Entry> m_entries; // the latest first
};

constexpr std::int64_t wholeMessage = INT64_MAX;

class Part {
public:
    virtual ~Part() = default;

    // The first bytes of a message, or the wholeMessage, for which any checksum is tested. Any thread may
    // call it.
    virtual Bytes read(const Message& message, std::int64_t mostBytes, OpenBlocks& open) const = 0;

    std::string format;
    std::map<std::int64_t, Channel> channels; // by the file's own numbers for them
    bool isCut = false;                       // its writer did not close it, or it was not copied to its end

protected:
    void addChannel(std::int64_t id, std::string_view topic, std::string_view type,
                    std::string_view encoding);
    void addMessage(Channel& channel, std::int64_t logNs, std::int64_t block, std::int64_t offset);

private:
    std::int64_t m_keptMessages = 0;
};

// Each reads the file's index, or finds its messages without one. They throw DataError.
std::unique_ptr<Part> openRosBag(const Path& path, const Progress& progress);
std::unique_ptr<Part> openMcap(const Path& path, const Progress& progress);
std::unique_ptr<Part> openSqliteBag(const Path& path, const Progress& progress);

void checkUsedMessages(std::int64_t count);
void checkChunkSize(const char* what, std::int64_t bytes);

} // namespace rangeloom
