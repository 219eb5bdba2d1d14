// Writing range images, and getting the points back.
#include "io/CloudFile.h"
#include "io/ImageExport.h"
#include "io/ImageImport.h"
#include "io/Metadata.h"
#include "io/Npy.h"
#include "tests/support/Fixtures.h"

#include <QImage>

namespace rl::test {

class ExportTest : public QObject {
    Q_OBJECT

    Scratch m_folder;
    Path save(const char* name, const RangeImage& image, ExportOptions options = {})
    {
        options.format = imageFormatOf(name);
        writeImage(m_folder / name, image, options);
        return m_folder / name;
    }

private slots:
    void aNpyIsItsHeaderAndItsRows()
    {
        const RangeImage image =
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
        const RangeImage image = imageOf(cloudOf(points), {.width = 500, .height = 180, .pose = pose});
        const PointCloud back = PointCloud::fromTable(unproject(save(qPrintable(name), image)));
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
            const QImage png(save("a.png", imageOf(cloudOf({{rangeM, 0, 0}}), view)).c_str());
            QCOMPARE(png.format(), QImage::Format_Grayscale16);
            QCOMPARE(png.pixelColor(512, 6).rgba64().red(), rangeM / unitM);
            QCOMPARE(png.pixelColor(0, 0).rgba64().red(), 0);
            QCOMPARE(parseImageMetadata(png.text("rangeloom").toStdString()).unitM, unitM);
        }
    }

    void largeIntensitiesGetTheirOwnColoursAndStayRaw()
    {
        const RangeImage image = imageOf(cloudOf({{10, -0.01, 0}, {0.01, 10, 0}, {-0.01, -10, 0}},
                                                 {fieldOf<float>("intensity", {10, 500, 6000})}),
                                         kittiView());
        const QImage picture(
            save("a.png", image, {.channel = "intensity", .colormap = Colormap::Turbo}).c_str());
        QCOMPARE(
            (QSet{picture.pixel(512, 6), picture.pixel(256, 6), picture.pixel(768, 6), picture.pixel(0, 0)})
                .size(),
            4);
        const Field raw = readNpy(InputFile(save("a.npy", image, {.channel = "Intensity"}))).values;
        QCOMPARE(raw.at(6 * 1024 + 768), 6000.0);
        QVERIFY(std::isnan(raw.at(0)));
        VERIFY_REFUSED(unproject(m_folder / "a.npy"), "not the range");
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

    void aPcdIsOrganised()
    {
        const Path path = save("a.pcd", imageOf(cloudOf({{10, -0.01, 0}}), kittiView()));
        QVERIFY(contentsOf(path).find("WIDTH 1024\nHEIGHT 64\n") != std::string::npos);
        const PointCloud cloud = readCloud(path);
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
        QVERIFY(glm::distance(PointCloud::fromTable(unproject(m_folder / "old.npy")).point(0), {7, 8, 0}) <
                1e-6);
    }
};

const bool exportListed = addSuite<ExportTest>("export");

} // namespace rl::test

#include "ExportTest.moc"
