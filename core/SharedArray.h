// An uninitialised array on the host. As with std::shared_ptr, copies share the elements and const does not
// protect them, so a cloud is cheap to pass around.
#pragma once

#include "core/HostMemory.h"

#include <algorithm>
#include <cstdint>
#include <memory>

namespace rangeloom {

template <class T>
class SharedArray {
public:
    SharedArray() = default;
    explicit SharedArray(std::int64_t size)
        : m_storage(allocateHost(size * std::int64_t(sizeof(T)))), m_size(size)
    {
    }
    SharedArray(std::int64_t size, T value) : SharedArray(size) { std::fill_n(data(), size, value); }
    SharedArray(std::shared_ptr<void> storage, std::int64_t size)
        : m_storage(std::move(storage)), m_size(size)
    {
    }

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

inline SharedArray<std::int32_t> everyNth(std::int64_t step, std::int64_t count)
{
    SharedArray<std::int32_t> indices((count + step - 1) / step);
    for (std::int64_t i = 0; i < indices.size(); ++i)
        indices[i] = std::int32_t(i * step);
    return indices;
}

// The indices below `count` that pass a test. Unlike copy_if, the loop has no branch to mispredict.
template <class Test>
SharedArray<std::int32_t> indicesWhere(std::int64_t count, const Test& test)
{
    const SharedArray<std::int32_t> indices(count);
    std::int64_t found = 0;
    for (std::int64_t i = 0; i < count; ++i) {
        indices[found] = std::int32_t(i);
        found += test(i);
    }
    return {indices.storage(), found};
}

} // namespace rangeloom
