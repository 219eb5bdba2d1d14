# Compiler settings. None of them reaches a project that includes this one.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    add_compile_options(-O3) # the including project chose no build type, and the stages are slow without it
endif()
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden) # the shared library exports only what RANGELOOM_API marks
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# No contraction, so that the CPU and the GPU round alike. The next two change no result, and let the
# compiler vectorise square roots and selects.
set(cxx_flags -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra
    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns falsely inside std::string (its bug 105329), and of a std::optional in a braced initialiser.
    list(APPEND cxx_flags -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(RANGELOOM_WERROR)
    list(APPEND cxx_flags -Werror)
endif()
if(RANGELOOM_SANITIZE OR RANGELOOM_FUZZ)
    # GCC's sanitizers make it warn falsely of uninitialised values.
    list(APPEND cxx_flags -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
        $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    # These checks of every pointer are slow to compile and to run, and AddressSanitizer finds what they would. Thrust's
    # algorithms also bind a null reference to their own empty policy type.
    list(APPEND cxx_flags -fno-sanitize=null,pointer-overflow,object-size,vptr)
    add_link_options(-fsanitize=address,undefined)
endif()
if(RANGELOOM_FUZZ)
    list(APPEND cxx_flags -fsanitize=fuzzer-no-link)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")
add_link_options(LINKER:--as-needed)
