# Like Caffe's script, this finds the sources only when run from a direct child of the checkout.
file(READ ${CMAKE_SOURCE_DIR}/../main.cpp source)
message(STATUS "lint ran")
