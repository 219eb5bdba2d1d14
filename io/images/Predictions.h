// Images of classes that a network wrote.
#pragma once

#include "core/SharedArray.h"
#include "io/files/InputFile.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

bool isPredictionFile(const Path& path);

// A class for each of the model's pixels, from a .png or an .npy of H x W whole numbers, or from an .npy of
// C x H x W or H x W x C scores, of which the highest wins. Throws FileError.
SharedArray<std::int32_t> readPredictions(const Path& path, const SensorModel& model);
SharedArray<std::int32_t> readNpyPredictions(const InputFile& file, const SensorModel& model);

} // namespace rangeloom
