# Written by toolfit: Caffe reads cuDNN's version from cudnn.h, which no longer defines it, and
# calls functions that cuDNN 8 removed. This generates a wrapper cudnn.h that provides both.
file(STRINGS "${CUDNN_INCLUDE}/cudnn_version.h" lines REGEX "^#define CUDNN_(MAJOR|MINOR|PATCHLEVEL) ")
string(REPLACE ";" "\n" lines "${lines}")
set(wrapper_directory "${CMAKE_BINARY_DIR}/toolfit/cudnn")
# configure_file keeps the timestamp of an unchanged header, which avoids recompilation.
file(WRITE "${wrapper_directory}/cudnn.h.new" "${lines}\n#include \"${CUDNN_INCLUDE}/cudnn.h\"\n"
  "#include \"${CMAKE_CURRENT_LIST_DIR}/caffe-cudnn.inc\"\n")
configure_file("${wrapper_directory}/cudnn.h.new" "${wrapper_directory}/cudnn.h" COPYONLY)
include_directories(BEFORE "${wrapper_directory}")
# A cache entry from a preset has no type, and find_path would then unset the normal variable below.
set(CUDNN_INCLUDE "${CUDNN_INCLUDE}" CACHE PATH "" FORCE)
set(CUDNN_INCLUDE "${wrapper_directory}")
# After Caffe has read the version, restore the real directory, because it is exported on install.
function(toolfit_restore_cudnn_include name access)
  if(access STREQUAL "READ_ACCESS")
    unset(CUDNN_INCLUDE PARENT_SCOPE)
  endif()
endfunction()
variable_watch(HAVE_CUDNN toolfit_restore_cudnn_include)
