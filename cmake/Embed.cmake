# warplight_embed(TARGET GROUP BASE DIR FILES...) compiles FILES into TARGET as the table
# embedded_GROUP (see assets/embedded.hpp), each named by its path below DIR.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(warplight_embed target group)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "BASE" "FILES")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded_${group}.cpp")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-Dgroup=${group}" "-Dbase=${arg_BASE}" "-Dfiles=${arg_FILES}"
              "-Doutput=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${arg_FILES} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      COMMENT "Embedding ${group}" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endfunction()
  return()
endif()

set(rows "")
foreach(file IN LISTS files)
  file(READ "${file}" bytes HEX)
  file(SIZE "${file}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(RELATIVE_PATH name "${base}" "${file}")
  string(APPEND rows "{\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${output}" "#include \"assets/embedded.hpp\"
std::vector<warplight::EmbeddedFile> warplight::embedded_${group}() { return {\n${rows}}; }\n")
