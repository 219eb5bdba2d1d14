// What the libraries throw. A message is one line that names the cause; each front end catches once.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>

namespace rl {

using Path = std::filesystem::path;

class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The options contradict each other or their limits.
class UsageError : public Error {
public:
    using Error::Error;
};

class OutOfMemory : public Error {
public:
    OutOfMemory(const char* kind, double neededBytes, double freeBytes);
};

// Its message starts with the file's name.
class FileError : public Error {
public:
    FileError(const Path& path, const std::string& cause) : Error(path.string() + ": " + cause) {}
};

class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

template <class E = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args)
{
    throw E(fmt::format(format, std::forward<Args>(args)...));
}

// Runs `work`, and puts the file's name before any error that does not yet name a file.
template <class Work>
auto withFile(const Path& path, const Work& work)
{
    try {
        return work();
    } catch (const FileError&) {
        throw;
    } catch (const UsageError&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw FileError(path, error.what());
    }
}

// One printable line for anything that was thrown.
std::string messageOf(const std::exception& error);

} // namespace rl
