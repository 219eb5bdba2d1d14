// Takes the classes of an image back to its points (gpu/training/NeighbourVoteStage.h).
#pragma once

#include "core/HostImage.h"
#include "gpu/training/NeighbourVoteStage.h"
#include "pipeline/training/ResidentLabels.h"

namespace rangeloom {

struct VoteRequest {
    VoteOptions options;
    const LabelMap* map = nullptr; // turns the classes into its labels
};

// Throws UsageError.
void checkVote(const VoteOptions& options, const SensorModel& model);

class Voter {
public:
    explicit Voter(Backend& backend);

    // For the images that follow.
    void prepare(const VoteRequest& request, const SensorModel& model);

    // All of these are in the backend's memory, and it does not wait. `stage.rule` is left unset.
    void vote(VoteOnPoints stage);

    // All of these are on the host. The image has the cloud's `pixels`.
    void vote(const HostImage& image, const PointCloud& cloud, const StridedValues& classes,
              std::int64_t* out);

private:
    Backend& m_backend;
    VoteRule m_rule{};
    ResidentLabels m_labels;
};

} // namespace rangeloom
