// NumPy's .npy arrays.
#pragma once

#include "io/images/ImageFormats.h"

namespace rangeloom {

ImageMetadata writeNpyImage(OutputFile& file, const HostImage& image, const ExportOptions& options,
                            std::vector<std::string>& notes);
Table readNpyImage(const InputFile& file);

// The array alone, without its metadata.
Raster readNpy(const InputFile& file, int layers = 1);

// The rest also serves the members of an .npz.

// `type` is NumPy's, such as "<f4".
std::string npyHeader(const std::string& type, const std::vector<std::int64_t>& shape);
// A field of several values a row gets one more axis.
std::string npyHeader(const Field& values, std::vector<std::int64_t> shape);

struct NpyHeader {
    std::string type;
    std::vector<std::int64_t> shape;
    bool columnMajor;
    std::string records = {}; // the list of a structured array's fields

    Scalar scalar() const; // one that does not exist, for a type that is not a plain number
    bool isImage() const;  // numbers, H x W or H x W x C

    // With a leading axis of that many layers joined to the rows.
    NpyHeader stacked(int layers) const;
};

using ByteReader = std::function<void(void* to, std::int64_t bytes)>; // takes the next bytes, or throws

ByteReader readerOf(const InputFile& file); // from its start

NpyHeader readNpyHeader(const ByteReader& read);

// The values after the header. `bytesHeld` is the size of the file, so that a false shape allocates nothing.
Raster readNpyRaster(const NpyHeader& header, const ByteReader& read, const std::string& name,
                     std::int64_t bytesHeld);

} // namespace rangeloom
