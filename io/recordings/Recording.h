// A ROS recording of one file or several: its topics, and their messages in the order in which they were
// logged.
#pragma once

#include "io/recordings/Part.h"
#include "io/recordings/RecordingFiles.h"
#include "io/recordings/UnpackedFile.h"

#include <span>

namespace rangeloom {

// Any thread may use it.
class Recording {
public:
    // Reads the indexes. Throws FileError.
    Recording(const std::vector<Path>& paths, const Progress& progress);

    const Path& path() const { return m_path; } // the first that was named
    const std::vector<Path>& files() const { return m_files; }
    const std::string& format() const { return m_parts[0]->format; }
    const std::vector<std::string>& notes() const { return m_notes; }

    // One for each name and type, in alphabetical order.
    const std::vector<Channel>& topics() const { return m_topics; }

    std::vector<RecordedTopic> listing() const;

    // Those with messages of clouds, or of poses. A `name` need not start with its slash; an empty one stands
    // for all.
    std::vector<const Channel*> topicsWith(bool (*test)(MessageKind), std::string_view name = {}) const;

    // The first bytes of a message, or the wholeMessage. Throws DataError.
    Bytes read(const Message& message, std::int64_t mostBytes) const;

    // Calls `take` with the place of each message in the list, on all cores, in an order that opens each
    // chunk once.
    static void forEach(std::span<const Message> messages, const std::function<void(size_t)>& take,
                        const char* what, const Progress& progress);

private:
    void addPart(const Path& file, const Progress& progress);
    void joinTopics();

    Path m_path;
    std::vector<Path> m_files;
    std::vector<UnpackedFile> m_unpacked;
    std::vector<std::unique_ptr<Part>> m_parts;
    std::vector<Channel> m_topics;
    std::vector<std::string> m_notes;
    mutable OpenBlocks m_open;
};

using RecordingPtr = std::shared_ptr<const Recording>;

// "/points, /front/points"
std::string namesText(const std::vector<const Channel*>& topics);

} // namespace rangeloom
