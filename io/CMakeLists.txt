add_library(rangeloom_io STATIC
    Bin.cpp CloudFile.cpp ImageExport.cpp ImageImport.cpp InputFile.cpp Labels.cpp Metadata.cpp Npy.cpp
    OutputFile.cpp Pcd.cpp Ply.cpp Png.cpp Poses.cpp Records.cpp TextRecords.cpp Tiff.cpp)
target_link_libraries(rangeloom_io PUBLIC rangeloom_core PRIVATE nlohmann_json::nlohmann_json PkgConfig::Codecs)
