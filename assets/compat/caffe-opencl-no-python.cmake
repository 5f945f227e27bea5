# Written by toolfit: python_layer.cpp includes Boost.Python even when the Python layer is off, and
# then cannot find Python's headers. Defining the include guard of its header makes the file empty.
if(NOT BUILD_python OR NOT BUILD_python_layer)
  add_definitions(-DCAFFE_PYTHON_LAYER_HPP_)
endif()
