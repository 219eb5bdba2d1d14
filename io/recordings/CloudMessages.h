// The points of sensor_msgs/PointCloud2, and of Livox's CustomMsg.
#pragma once

#include "core/Table.h"
#include "io/recordings/MessageCursor.h"

namespace rangeloom {

// `cursor` stands after the message's header. Throws DataError.
Table takeCloud(MessageCursor& cursor, MessageKind kind);

} // namespace rangeloom
