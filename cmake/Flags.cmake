# No contraction, so that the CPU and the GPU round alike. The next two change no result, and let the
# compiler vectorise square roots and selects.
set(cxx_flags -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra
    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    list(APPEND cxx_flags -Wno-restrict) # GCC 12 warns falsely inside std::string (its bug 105329)
endif()
if(RANGELOOM_WERROR)
    list(APPEND cxx_flags -Werror)
endif()
if(RANGELOOM_SANITIZE OR RANGELOOM_FUZZ)
    # GCC's sanitizers make it warn falsely of uninitialised values.
    list(APPEND cxx_flags -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
        $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    add_link_options(-fsanitize=address,undefined)
endif()
if(RANGELOOM_FUZZ)
    list(APPEND cxx_flags -fsanitize=fuzzer-no-link)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")
add_link_options(LINKER:--as-needed)
