#include "io/images/OrganisedPcd.h"

#include "core/UsualFields.h"
#include "io/clouds/Pcd.h"

namespace rangeloom {

ImageMetadata writePcdImage(OutputFile& file, const HostImage& image, const ExportOptions&,
                            std::vector<std::string>&)
{
    ImageMetadata metadata{.model = image.model,
                           .pose = image.pose,
                           .isFilled = !image.invented.empty(),
                           .las = image.points.las};
    Table table = image.points.toTable();
    const std::vector<Field> own(table.fields.begin() + 3, table.fields.end());
    table.fields.resize(3);
    const SharedArray<float> range(table.rows);
    std::replace_copy(image.range.begin(), image.range.end(), range.begin(), -1.f,
                      NAN); // a PCD's empty value
    table.fields.push_back(Field::wrap("range", range));
    table.fields.push_back(image.channel("index"));
    for (int axis = 0; axis < 3 && !image.normals.empty(); ++axis) {
        const SharedArray<float> part(table.rows);
        for (std::int64_t i = 0; i < table.rows; ++i) {
            const float* normal = &image.normals[3 * i];
            part[i] = float((rotationOf(image.pose) * glm::dvec3(normal[0], normal[1], normal[2]))[axis]);
        }
        table.fields.push_back(Field::wrap(fmt::format("normal_{}", "xyz"[axis]), part));
    }
    for (const Field& field : withPcdNames(own))
        addUnique(table.fields, field);
    table.viewpoint = image.pose;
    table.metadata = toJson(metadata);
    file.write(pcdHeader(table, image.model.width, std::int64_t(image.model.layers) * image.model.height));
    writeBinaryRecords(file, table);
    return metadata;
}

Table readPcdImage(const InputFile& file)
{
    Table table = readPcd(file, {}, {});
    const ImageMetadata metadata = parseImageMetadata(table.metadata);
    const std::optional<Field> invented = takeFillMask(table.fields, metadata);
    table.las = metadata.las;
    table.coordinates();
    const Field* range = findField(table.fields, "range");
    if (!range)
        fail("it lacks the field range");
    const SharedArray<std::int32_t> pixels = measuredPixels(*range, invented);
    table.fields.erase(table.fields.begin() + (range - table.fields.data()));
    table.metadata.clear();
    return table.gathered(pixels);
}

} // namespace rangeloom
