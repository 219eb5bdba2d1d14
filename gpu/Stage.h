// Every stage. To add one, write its struct and its execute() under stages/, and list it here.
#pragma once

#include "gpu/stages/Bounds.h"
#include "gpu/stages/Decide.h"
#include "gpu/stages/Generate.h"
#include "gpu/stages/Lookup.h"
#include "gpu/stages/Project.h"

#include <variant>

namespace rl {

struct Stage {
    template <class One>
    Stage(const One& stage) : one(stage)
    {
    }

    std::variant<GenerateCube, GenerateStreet, Repeat, Bounds, Extent, Project, Resolve, ResolveView,
                 Difference, Normals, Probe, PixelsOfPoints, Gather, SamplePaint, Thin, Rehash, Testify,
                 GatherEvidence, FindGround, FindObjects, Decide>
        one;
};

// Defined in CudaStages.cu. Throws what Thrust throws.
void runOnCuda(const Stage& stage, void* stream, int multiprocessors);

} // namespace rl
