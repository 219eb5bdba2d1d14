// An array of pixels as the image formats store it.
#pragma once

#include "core/Error.h"
#include "core/Field.h"
#include "core/Limits.h"

namespace rangeloom {

struct Raster {
    int width = 0, height = 0;
    Field values = {};         // one row of the field to a pixel
    std::string metadata = {}; // JSON, where the format has a place for it
};

// Deflate shrinks data by 1032 at best, so a file that claims more is refused before anything is allocated.
inline void checkUnpackedSize(std::int64_t unpackedBytes, std::int64_t fileBytes)
{
    if (unpackedBytes < 0 || unpackedBytes / 1032 > fileBytes)
        fail("{} bytes cannot hold the {} that it claims", fileBytes, unpackedBytes);
}

inline bool fitsRaster(std::int64_t width, std::int64_t height)
{
    return width >= 1 && height >= 1 && width <= limits::imageWidth && height <= limits::imageHeight &&
           width * height <= limits::imagePixels;
}

inline void checkRasterSize(std::int64_t width, std::int64_t height)
{
    if (!fitsRaster(width, height))
        fail("an image of {} rows and {} columns is past the limits", height, width);
}

} // namespace rangeloom
