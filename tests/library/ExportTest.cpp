// Writing range images, and getting the points back.
#include "io/clouds/CloudFile.h"
#include "io/images/ImageFile.h"
#include "io/images/Npy.h"
#include "io/images/Npz.h"
#include "io/images/Png.h"
#include "io/images/Zip.h"
#include "io/metadata/Metadata.h"
#include "tests/support/Fixtures.h"

#include <png.h>

namespace rangeloom::test {
namespace {

// Through libpng's own reader, as values of one of its formats.
template <class Pixel>
std::vector<Pixel> pngPixels(const Path& path, png_uint_32 format)
{
    png_image png{.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path.c_str()))
        fail("{}", png.message);
    png.format = format;
    std::vector<Pixel> pixels(size_t(png.width) * png.height);
    if (!png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr))
        fail("{}", png.message);
    return pixels;
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

    Scratch m_folder;
    Path save(const char* name, const HostImage& image, const ExportOptions& options = {})
    {
        writeImage(m_folder / name, image, options);
        return m_folder / name;
    }

private slots:
    void aNpyIsItsHeaderAndItsRows()
    {
        const HostImage image =
            imageOf(cloudOf({{0, 5, 1}}), {.width = 3, .height = 2, .fovUpDeg = 45, .fovDownDeg = -45});
        const std::string bytes = contentsOf(save("a.npy", image));
        QCOMPARE(bytes.substr(0, 10), std::string("\x93NUMPY\1\0\x76\0", 10));
        QVERIFY(bytes.find("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, ), }") == 10);
        QCOMPARE(bytes.substr(127), "\n" + bytesOf(std::sqrt(26.f), -1.f, -1.f, -1.f, -1.f, -1.f));
    }

    void pointsComeBackFromEveryFormat_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("seed");
        for (const char* name : {"a.npy", "a.npz", "a.png", "a.tif", "a.pcd"}) {
            for (int seed = 0; seed < 4; ++seed)
                QTest::addRow("%s %d", name, seed) << name << seed;
        }
    }

    void pointsComeBackFromEveryFormat()
    {
        QFETCH(QString, name);
        QFETCH(int, seed);
        const Pose pose =
            Pose::fromEuler(seed % 2 ? glm::dvec3(500000.3, 5000000.7, 90) : glm::dvec3(1, 2, 3),
                            {3.0 * seed, -5, 50.0 * seed});
        PointList points = randomPoints(seed, 5000);
        for (glm::dvec3& point : points)
            point = pose * point;
        const HostImage image = imageOf(cloudOf(points), {.width = 500, .height = 180, .pose = pose});
        const PointCloud back = PointCloud::fromTable(readImagePoints(save(qPrintable(name), image)));
        QCOMPARE(back.size, image.counts.kept);
        const bool storesPoints = name == "a.npz" || name == "a.pcd";
        const double halfPixel =
            glm::radians(std::hypot(360.0 / 500, (image.model.fovUpDeg - image.model.fovDownDeg) / 180)) / 2;
        for (std::int64_t pixel = 0, i = 0; pixel < image.index.size(); ++pixel) {
            if (image.index[pixel] >= 0)
                VERIFY_NEAR(glm::distance(back.point(i++), points[image.index[pixel]]), 0,
                            2e-5 + (storesPoints ? 0 : halfPixel * image.range[pixel] + 0.5 / 256));
        }
    }

    void aFarRangeGetsACoarserPngUnit()
    {
        const ImageOptions view = kittiView();
        for (const auto& [rangeM, unitM] : {std::pair(10.0, 1 / 256.0), std::pair(300.0, 1 / 128.0)}) {
            const Path path = save("a.png", imageOf(cloudOf({{rangeM, 0, 0}}), view));
            const auto steps = pngPixels<std::uint16_t>(path, PNG_FORMAT_LINEAR_Y);
            QCOMPARE(double(steps[6 * 1024 + 512]), rangeM / unitM);
            QCOMPARE(steps[0], 0);
            QCOMPARE(parseImageMetadata(readPng(InputFile(path)).metadata).unitM, unitM);
        }
    }

    void largeIntensitiesGetTheirOwnColoursAndStayRaw()
    {
        const HostImage image = imageOf(cloudOf({{10, -0.01, 0}, {0.01, 10, 0}, {-0.01, -10, 0}},
                                                {fieldOf<float>("intensity", {10, 500, 6000})}),
                                        kittiView());
        const auto colours = pngPixels<std::uint32_t>(
            save("a.png", image, {.channel = "intensity", .colormap = Colormap::Turbo}), PNG_FORMAT_RGBA);
        QCOMPARE((QSet{colours[6 * 1024 + 512], colours[6 * 1024 + 256], colours[6 * 1024 + 768], colours[0]})
                     .size(),
                 4);
        const Field raw = readNpy(InputFile(save("a.npy", image, {.channel = "Intensity"}))).values;
        QCOMPARE(raw.at(6 * 1024 + 768), 6000.0);
        QVERIFY(std::isnan(raw.at(0)));
        VERIFY_REFUSED(readImagePoints(m_folder / "a.npy"), "not the range");
    }

    void anArchiveKeepsEachFieldInItsTypeUnderASafeName()
    {
        const std::vector fields{fieldOf<double>("time", {1.7e9 + 0.25}), fieldOf<std::uint8_t>("range", {7}),
                                 fieldOf<std::int16_t>("../up", {-3}),
                                 fieldOf<std::uint32_t>("rgb", {0x102030})};
        std::vector<Field> arrays;
        for (const Raster& raster :
             readNpz(InputFile(save("a.npz", imageOf(cloudOf({{10, -0.01, 0}}, fields), kittiView()))))
                 .rasters)
            arrays.push_back(raster.values);
        QCOMPARE(joined(namesOf(arrays)), "range, xyz, index, normal, time, field_range, .._up, rgb");
        constexpr int pixel = 6 * 1024 + 512;
        QCOMPARE(arrays[4].at(pixel) - 1.7e9, 0.25);
        QCOMPARE(arrays[5].at(pixel), 7.0);
        QCOMPARE(arrays[6].at(0), 0.0);
        QCOMPARE(arrays[7].at(pixel, 1), double(0x20));
    }

    void emptyPixelsTakeTheValueAskedForInATypeThatHoldsIt()
    {
        const HostImage image = imageOf(cloudOf({{10, -0.01, 0}}, {fieldOf<float>("intensity", {0.5f}),
                                                                   fieldOf<std::uint16_t>("tag", {7})}),
                                        kittiView());
        for (const auto& [channel, value] : {std::pair("intensity", 0.5), std::pair("tag", 7.0)}) {
            const Field values =
                readNpy(InputFile(save("a.npy", image, {.channel = channel, .empty = -1}))).values;
            QCOMPARE(values.at(0), -1.0);
            QCOMPARE(values.at(6 * 1024 + 512), value);
        }
        QCOMPARE(readImagePoints(save("a.tif", image, {.empty = 0})).rows, 1);
        QCOMPARE(image.range[0], -1.f);
        VERIFY_REFUSED(save("a.npy", image, {.empty = 80}), "must not look like a range");
        VERIFY_REFUSED(save("a.npz", image, {.empty = 0}), "one channel");
    }

    void anArchiveWithAddedArraysStillGivesItsPoints()
    {
        const Path ours = save("a.npz", imageOf(cloudOf({{10, -0.01, 0}}), kittiView()));
        std::vector<ZipMember> members;
        forEachZipMember(
            InputFile(ours), [&](const std::string& name, std::int64_t bytes, const ByteReader& read) {
                read(members.emplace_back(ZipMember{name, std::string(bytes, ' ')}).head.data(), bytes);
            });
        members.push_back({"mask.npy", npyHeader("|b1", {64, 1024}) + std::string(size_t(64) * 1024, 1)});
        members.push_back({"scores.npy", npyHeader("<f4", {2}) + bytesOf(1.f, 2.f)});
        members.push_back({"matrix.npy", npyHeader("<f8", {1, 1}) + bytesOf(1.0)});
        members.push_back({"name.npy", npyHeader("<U1", {}) + bytesOf(65)});
        OutputFile edited(m_folder / "edited.npz");
        writeZip(edited, members);
        edited.commit();
        const Table points = readImagePoints(edited.path());
        QCOMPARE(points.rows, 1);
        QCOMPARE(findField(points.fields, "mask")->at(0), 1.0);
        QVERIFY(joined(points.notes).ends_with("scores, name, matrix"));
    }

    void aPcdIsOrganised()
    {
        const Path path = save("a.pcd", imageOf(cloudOf({{10, -0.01, 0}}), kittiView()));
        QVERIFY(contentsOf(path).find("WIDTH 1024\nHEIGHT 64\n") != std::string::npos);
        const PointCloud cloud = readPoints(path);
        QVERIFY(cloud.isValid(6 * 1024 + 512) && !cloud.isValid(0));
    }

    void aStrangersJsonIsNotReplacedByMetadata()
    {
        m_folder.write("mine.json", "{}");
        VERIFY_REFUSED(save("mine.npy", imageOf(cloudOf({{1, 2, 3}}))), "would replace this file");
        QCOMPARE(contentsOf(m_folder / "mine.json"), "{}");
    }

    void versionOneMetadataOpens()
    {
        save("old.npy", imageOf(cloudOf({{0, 4, 0}}), {.width = 2, .height = 1}));
        m_folder.write(
            "old.json",
            R"({"format":"rangeloom-image","version":1,"channel":"range","unit_m":2.0,"pose":[1,0,0,7,0,1,0,0,0,0,1,0],
            "sensor":{"width":2,"height":1,"fov_up_deg":1,"fov_down_deg":-1,"min_range_m":0,"max_range_m":null,"outside":"drop"}})");
        QVERIFY(glm::distance(PointCloud::fromTable(readImagePoints(m_folder / "old.npy")).point(0),
                              {7, 8, 0}) < 1e-6);
    }
};

const bool exportListed = addSuite<ExportTest>("export");

} // namespace rangeloom::test

#include "ExportTest.moc"
