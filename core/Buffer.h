// Uninitialised host arrays. Copies share their storage, so a cloud is cheap to pass around.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

namespace rl {

struct MemoryUse {
    std::int64_t freeBytes = 0;
    std::int64_t totalBytes = 0;
};

MemoryUse hostMemory();

// Throws OutOfMemory. Linux grants more than it has and kills the process later, so large requests ask first.
void requireHostMemory(std::int64_t bytes);

std::shared_ptr<void> allocateHost(std::int64_t bytes);

template <class T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::int64_t size) : m_storage(allocateHost(size * std::int64_t(sizeof(T)))), m_size(size)
    {
    }
    Buffer(std::int64_t size, T value) : Buffer(size) { std::fill_n(data(), size, value); }
    Buffer(std::shared_ptr<void> storage, std::int64_t size) : m_storage(std::move(storage)), m_size(size) {}

    T* data() const { return static_cast<T*>(m_storage.get()); }
    T* begin() const { return data(); }
    T* end() const { return data() + m_size; }
    T& operator[](std::int64_t index) const { return data()[index]; }
    std::int64_t size() const { return m_size; }
    std::int64_t bytes() const { return m_size * std::int64_t(sizeof(T)); }
    bool empty() const { return m_size == 0; }
    const std::shared_ptr<void>& storage() const { return m_storage; }

private:
    std::shared_ptr<void> m_storage;
    std::int64_t m_size = 0;
};

// The indices below `count` that pass a test.
template <class Test>
Buffer<std::int32_t> indicesWhere(std::int64_t count, const Test& test)
{
    const Buffer<std::int32_t> indices(count);
    std::int64_t found = 0;
    for (std::int64_t i = 0; i < count; ++i) {
        indices[found] = std::int32_t(i);
        found += test(i);
    }
    return {indices.storage(), found};
}

} // namespace rl
