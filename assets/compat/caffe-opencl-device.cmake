# Written by toolfit: src/caffe/backend/device.cpp has an ordered comparison of a pointer with 0,
# which current compilers reject. This compiles a copy with the equivalent != comparison instead.
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "With this compiler, OpenCL Caffe needs CMake 3.19 or newer.")
endif()

function(toolfit_replace_device_cpp)
  set(original "${CMAKE_SOURCE_DIR}/src/caffe/backend/device.cpp")
  set(copy "${CMAKE_BINARY_DIR}/toolfit/device.cpp")
  file(READ "${original}" text)
  string(REPLACE "&& lock_id > 0" "&& lock_id != 0" text "${text}")
  # configure_file keeps the timestamp of an unchanged copy, which avoids recompilation.
  file(WRITE "${copy}.new" "${text}")
  configure_file("${copy}.new" "${copy}" COPYONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")

  get_target_property(sources caffe SOURCES)
  list(REMOVE_ITEM sources "${original}")
  set_property(TARGET caffe PROPERTY SOURCES ${sources} "${copy}")
endfunction()
cmake_language(DEFER CALL toolfit_replace_device_cpp)
