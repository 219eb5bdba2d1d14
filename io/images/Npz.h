// NumPy's .npz archives: every channel of an image, each point's pixel, the pose and the metadata.
#pragma once

#include "io/images/ImageFormats.h"

namespace rangeloom {

ImageMetadata writeNpzImage(OutputFile& file, const HostImage& image, const ExportOptions& options,
                            std::vector<std::string>& notes);
Table readNpzImage(const InputFile& file);

struct NpzImages {
    std::vector<Raster> rasters;        // named by their values
    std::vector<std::string> notImages; // the names of arrays that someone added, and that are something else
    std::string metadata;
};

NpzImages readNpz(const InputFile& file);

} // namespace rangeloom
