// What the commands say of an image's rows and columns.
#pragma once

#include "app/Console.h"

namespace rangeloom {

void describeImage(Json& json, const SensorModel& model, const std::string& rowsReason,
                   const std::optional<RoundTripError>& error);
void printImage(const SensorModel& model, const std::string& rowsReason,
                const std::optional<RoundTripError>& error);

} // namespace rangeloom
