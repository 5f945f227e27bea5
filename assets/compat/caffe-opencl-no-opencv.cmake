# Written by toolfit: malis_loss_layer.cpp includes two of OpenCV's headers even when OpenCV is
# off. It uses nothing from them, so empty stubs are sufficient.
set(stub_directory "${CMAKE_BINARY_DIR}/toolfit/no-opencv")
foreach(module highgui imgproc)
  if(NOT EXISTS "${stub_directory}/opencv2/${module}/${module}.hpp")
    file(WRITE "${stub_directory}/opencv2/${module}/${module}.hpp" "")
  endif()
endforeach()
include_directories("${stub_directory}")
