// Collects what many scans have to say, without repeats and without flooding the user.
#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace rangeloom {

class NoteList {
public:
    // Any thread may call this. With a `subject`, such as a scan's name, each note starts with it.
    void add(const std::vector<std::string>& notes, const std::string& subject = {});

    // The first few in alphabetical order, then how many more there are.
    std::vector<std::string> lines() const;

private:
    std::mutex m_mutex;
    std::set<std::string> m_notes;
};

inline void append(std::vector<std::string>& notes, const std::vector<std::string>& more)
{
    notes.insert(notes.end(), more.begin(), more.end());
}

} // namespace rangeloom
