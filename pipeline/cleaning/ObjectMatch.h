// Compares the objects of nearby scans by their boxes. Lengths are those of the level scans.
#pragma once

#include "core/Geometry.h"
#include "gpu/cleaning/ScanObject.h"

namespace rangeloom {

constexpr double slowStepM = 0.5, fastStepM = 2; // from one scan to the next

Box boxOf(const ScanObject& object);

// The box around one that was moved and then enlarged.
Box movedBox(const Box& box, const Pose& motion, double enlargement);

// Where a mover of a nearby scan would be in this one.
struct MoverGuess {
    Box standing, keepingPace; // with the sensor
    bool isSlow;
};

// Whether an object, which has that box, may be the mover. The more there is to show that it is static, the
// closer the two must be.
bool mayBeMover(const ScanObject& object, const Box& box, const MoverGuess& mover);

// Whether an object belongs to a mover of its own scan, as the far side of a car does that is seen through
// its windows: it lies close by, no higher, and nothing speaks for it.
bool isPieceOf(const ScanObject& object, const Box& box, const Box& mover);

// Whether two footprints are those of one thing that is slow or stands.
bool areAlike(const Box& a, const Box& b);

// How far both ends of a footprint have shifted. One end alone shifts as more of a thing comes into view.
double shiftOfBothEnds(const Box& from, const Box& to);

} // namespace rangeloom
