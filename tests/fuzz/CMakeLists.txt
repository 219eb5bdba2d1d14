add_executable(rangeloom_fuzz Parsers.cpp)
target_link_libraries(rangeloom_fuzz PRIVATE rangeloom_io PkgConfig::Codecs)
target_link_options(rangeloom_fuzz PRIVATE -fsanitize=fuzzer)
