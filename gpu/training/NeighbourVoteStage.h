// Gives every point a class from an image of them, by the vote of RangeNet++ (Milioto et al., 2019). In a
// window around the point's pixel, each filled pixel is at the distance
//
//   |its range - the point's range| * (1 - the Gaussian at its place in the window)
//
// and the point's own pixel at 0. The nearest few vote, unless they are beyond the cutoff. So a hidden point
// takes the class of the surface that it lies on, and not of what stands before it.
#pragma once

#include "core/ClassTable.h"
#include "gpu/runtime/StageTypes.h"
#include "gpu/training/StridedValues.h"

namespace rangeloom {

struct VoteRule {
    static constexpr int mostNeighbours = 16, widestWindow = 11, mostIgnored = 32;

    int neighbours, window;
    float cutoffM;
    float weights[widestWindow * widestWindow];
    int ignoredCount;
    std::int32_t ignored[mostIgnored]; // classes that take a neighbour's place, but have no vote
    ClassTable labels;
    int height, width;
    bool wraps; // the columns of a full turn do
};

struct VoteOnPoints {
    VoteRule rule;
    StridedPoints points;
    SensorFrame frame;
    const std::int32_t* pixels; // each point's row and column
    const float* range;
    StridedValues classes; // of the pixels
    std::int64_t* out;     // 0 for a point that has no pixel
};

// Nearest first; of equals, the first in the window.
struct NearestPixels {
    int count = 0;
    float distances[VoteRule::mostNeighbours];
    int pixels[VoteRule::mostNeighbours];

    RL_HOST_DEVICE void offer(float distance, int pixel, int most)
    {
        if (count > 0 && count == most && !(distance < distances[count - 1]))
            return;
        count += int(count == 0 || count < most);
        int place = count - 1;
        for (; place > 0 && distance < distances[place - 1]; --place)
            distances[place] = distances[place - 1], pixels[place] = pixels[place - 1];
        distances[place] = distance, pixels[place] = pixel;
    }
};

RL_HOST_DEVICE NearestPixels nearestPixels(const VoteOnPoints& stage, int row, int column, float rangeM)
{
    const VoteRule& rule = stage.rule;
    const int reach = rule.window / 2;
    NearestPixels nearest;
    nearest.offer(0, row * rule.width + column, rule.neighbours);
    for (int down = greater(-reach, -row); down <= lesser(reach, rule.height - 1 - row); ++down) {
        for (int across = -reach; across <= reach; ++across) {
            int other = column + across;
            if (rule.wraps)
                other += other < 0 ? rule.width : other >= rule.width ? -rule.width : 0;
            if (other < 0 || other >= rule.width || (down == 0 && across == 0))
                continue;
            const int pixel = (row + down) * rule.width + other;
            const float otherM = stage.range[pixel];
            const float distance =
                fabsf(otherM - rangeM) * rule.weights[(down + reach) * rule.window + across + reach];
            if (otherM >= 0 && distance <= rule.cutoffM)
                nearest.offer(distance, pixel, rule.neighbours);
        }
    }
    return nearest;
}

// The class with the most votes, and of equals the least. With no vote it is that of the point's own pixel.
RL_HOST_DEVICE std::int64_t winningClass(const VoteOnPoints& stage, const NearestPixels& nearest)
{
    std::int64_t classes[VoteRule::mostNeighbours] = {};
    for (int i = 0; i < nearest.count; ++i)
        classes[i] = stage.classes.at<std::int64_t>(nearest.pixels[i]);
    std::int64_t winner = classes[0];
    for (int i = 0, mostVotes = 0; i < nearest.count && 2 * mostVotes <= nearest.count; ++i) {
        int votes = 0;
        for (int k = 0; k < nearest.count; ++k)
            votes += classes[k] == classes[i];
        for (int k = 0; k < stage.rule.ignoredCount; ++k)
            votes = classes[i] == stage.rule.ignored[k] ? -1 : votes;
        if (votes > mostVotes || (votes == mostVotes && classes[i] < winner))
            mostVotes = votes, winner = classes[i];
    }
    return winner;
}

template <class System>
void execute(System& system, const VoteOnPoints& stage)
{
    const auto count = int(stage.points.count);
    system.forEachShare(
        count, System::chunk, [count] RL_DEVICE { return count; },
        [stage] RL_DEVICE(BlockRange share) {
            for (std::int64_t i = share.first; i < share.end; i += share.step) {
                const int row = stage.pixels[2 * i], column = stage.pixels[2 * i + 1];
                const float rangeM = sqrtf(squaredRangeOf(stage.frame(stage.points.validPoint(i))));
                stage.out[i] =
                    row < 0
                        ? 0
                        : stage.rule.labels(winningClass(stage, nearestPixels(stage, row, column, rangeM)));
            }
        });
}

RL_STAGE(VoteOnPoints);

} // namespace rangeloom
