#include "pipeline/live/BackgroundIndex.h"

#include "core/Error.h"
#include "core/Stopwatch.h"

namespace rangeloom {

BackgroundIndex::BackgroundIndex(const BoundedCloud& cloud, std::function<void()> whenDone)
{
    cloud.backend().finish();
    std::promise<Result> promise;
    m_result = promise.get_future();
    m_thread = std::jthread([this, &owner = cloud.backend(), points = cloud.cloud().points(),
                             promise = std::move(promise), whenDone = std::move(whenDone)]() mutable {
        const Stopwatch watch;
        Result result;
        try {
            result.index =
                std::make_shared<SpatialIndex>(*owner.sibling(), points, Progress{{}, &m_cancelled});
        } catch (const std::exception& error) {
            result.failure = messageOf(error);
        }
        result.ms = watch.ms();
        promise.set_value(std::move(result));
        if (!m_cancelled)
            whenDone();
    });
}

std::optional<BackgroundIndex::Result> BackgroundIndex::take()
{
    if (!m_result.valid() || m_result.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        return std::nullopt;
    return m_result.get();
}

} // namespace rangeloom
