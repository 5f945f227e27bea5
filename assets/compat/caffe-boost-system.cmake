# Written by toolfit: Boost.System is header-only, and Boost 1.89 removed the empty library that
# Caffe requires. This provides a stub package for it.
set(boost_system_DIR "${CMAKE_BINARY_DIR}/toolfit/boost_system" CACHE PATH "" FORCE)
if(NOT EXISTS "${boost_system_DIR}")
  file(WRITE "${boost_system_DIR}/boost_system-config.cmake"
    "if(NOT TARGET Boost::system)\n  add_library(Boost::system INTERFACE IMPORTED)\nendif()\n")
  file(WRITE "${boost_system_DIR}/boost_system-config-version.cmake"
    "set(PACKAGE_VERSION \${PACKAGE_FIND_VERSION})\n"
    "set(PACKAGE_VERSION_EXACT TRUE)\nset(PACKAGE_VERSION_COMPATIBLE TRUE)\n")
endif()
