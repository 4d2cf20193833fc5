# warplight_kernels(TARGET [TRACED] FILES...) compiles each kernel file once for the CPU device,
# once for CUDA and, with TRACED, once more for traced launches and once to PTX for the source
# panel. See sims/launch/kernel.cuh.
function(warplight_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TRACED" "" "FILES")
  foreach(file IN LISTS arg_FILES)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${file}")
    set(stem "${PROJECT_BINARY_DIR}/kernels/${name}")
    set(include "#include \"${name}\"  // NOLINT(bugprone-suspicious-include)\n")

    file(CONFIGURE OUTPUT "${stem}.cpu.cpp" CONTENT "#define KERNEL_FILE \"${name}\"\n${include}")
    target_sources(${target} PRIVATE "${stem}.cpu.cpp")
    set_property(SOURCE "${stem}.cpu.cpp" PROPERTY COMPILE_OPTIONS
      "$<$<CXX_COMPILER_ID:GNU,Clang>:-fno-math-errno;-Wno-unknown-pragmas>")
    if(NOT WARPLIGHT_CUDA)
      continue()
    endif()

    target_sources(${target} PRIVATE "${file}")
    if(NOT arg_TRACED)
      set_property(SOURCE "${file}" PROPERTY COMPILE_DEFINITIONS KERNEL_NEVER_TRACED)
      continue()
    endif()
    file(CONFIGURE OUTPUT "${stem}.traced.cu" CONTENT "#define KERNEL_TRACED\n${include}")
    target_sources(${target} PRIVATE "${stem}.traced.cu")

    list(GET CMAKE_CUDA_ARCHITECTURES 0 architecture)
    string(REGEX REPLACE "^([0-9]+).*" "compute_\\1" architecture "${architecture}")
    add_custom_command(
      OUTPUT "${stem}.ptx"
      COMMAND "${CMAKE_CUDA_COMPILER}" --ptx -std=c++20 -arch=${architecture} -DNDEBUG
              ${WARPLIGHT_NVCC_FLAGS} "-I${PROJECT_SOURCE_DIR}"
              "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
              "-isystem=$<TARGET_PROPERTY:glm::glm-header-only,INTERFACE_INCLUDE_DIRECTORIES>"
              -MD -MF "${stem}.d" "${file}" -o "${stem}.ptx"
      DEPENDS "${file}" DEPFILE "${stem}.d"
      COMMENT "Building PTX of ${name}" VERBATIM COMMAND_EXPAND_LISTS)
    set_property(TARGET ${target} APPEND PROPERTY WARPLIGHT_PTX "${stem}.ptx")
  endforeach()
endfunction()
