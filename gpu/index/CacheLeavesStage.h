// Brings the leaves that a view is about to read from the host's memory into a cache on the device, in place
// of those that have gone unused. It all happens on the device, so the host never waits.
#pragma once

#include "gpu/index/IndexLevel.h"

namespace rangeloom {

struct CacheTables {
    int* slots;               // of each leaf, or -1
    int* leaves;              // in each slot, or -1
    std::uint32_t* lastUses;  // of each slot: the number of the projection, or 0
    unsigned long long* hand; // goes round the slots, in search of one to reuse
    PointArrays points;
    int slotCount;
};

struct CacheLeaves {
    CacheTables cache;
    NodeSet wanted; // leaves, of one view
    PointArrays onHost;
    std::uint32_t now; // the number of this projection
    WorkList missing;  // zeroed scratch, for the slots to fill
};

// A slot is kept for this many projections after its last use, since a window's views take turns.
constexpr std::uint32_t projectionsKept = 4;

template <class System>
RL_DEVICE int claimSlot(const CacheLeaves& stage)
{
    constexpr int attempts = 8;
    const CacheTables& cache = stage.cache;
    const auto first = System::atomicAdd(cache.hand, 1ULL);
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const auto slot = int((first + (attempt == 0 ? 0 : hashBits(first, attempt) >> 1)) % cache.slotCount);
        const std::uint32_t lastUse = System::atomicLoad(cache.lastUses + slot);
        if ((lastUse == 0 || stage.now - lastUse > projectionsKept) &&
            System::compareAndSwap(cache.lastUses + slot, lastUse, stage.now) == lastUse)
            return slot;
    }
    return -1; // the cache is full of leaves in use, so this one is read where it lies
}

template <class System>
void execute(System& system, const CacheLeaves& stage)
{
    constexpr int leavesPerTask = 1024, lanes = System::stepLanes, team = System::leafTeam;
    const NodeSet wanted = stage.wanted;
    const auto wantedCount = [wanted] RL_DEVICE { return wanted.size(); };
    system.forEachShare(
        wanted.mostEntries(), leavesPerTask, wantedCount, [stage] RL_DEVICE(BlockRange share) {
            for (int i = share.first; i < share.end; i += share.step) {
                if (const int slot = stage.cache.slots[NodeSet::nodeOf(stage.wanted[i])]; slot >= 0)
                    stage.cache.lastUses[slot] = stage.now;
            }
        });
    system.forEachShare(wanted.mostEntries(), leavesPerTask, wantedCount,
                        [stage] RL_DEVICE(BlockRange share) {
                            typename System::ListWriter missing{stage.missing};
                            for (int i = share.first; i < share.end; i += share.step) {
                                const int leaf = NodeSet::nodeOf(stage.wanted[i]);
                                const int slot = stage.cache.slots[leaf] < 0 ? claimSlot<System>(stage) : -1;
                                if (slot < 0)
                                    continue;
                                if (const int evicted = stage.cache.leaves[slot]; evicted >= 0)
                                    stage.cache.slots[evicted] = -1;
                                stage.cache.leaves[slot] = leaf;
                                stage.cache.slots[leaf] = slot;
                                missing.add(slot);
                            }
                            missing.flush();
                        });
    const std::uint32_t* missingCount = stage.missing.count;
    system.forEachShare(
        wanted.mostEntries() * team, leavesPerTask,
        [missingCount] RL_DEVICE { return int(*missingCount) * team; },
        [stage] RL_DEVICE(BlockRange share) {
            for (int i = share.first; i < share.end; i += share.step) {
                const std::int64_t slot = stage.missing.entries[i / team], inLeaf = i % team;
                const auto points = System::loadLeaf(
                    stage.onHost, std::int64_t(stage.cache.leaves[slot]) * leafPoints + inLeaf);
                RL_UNROLL
                for (int lane = 0; lane < lanes; ++lane)
                    stage.cache.points.set(slot * leafPoints + inLeaf + std::int64_t(lane) * team,
                                           points[lane]);
            }
        });
}

RL_STAGE(CacheLeaves);

} // namespace rangeloom
