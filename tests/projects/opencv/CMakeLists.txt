# A mock of OpenCV, with only the files that toolfit reads.
cmake_minimum_required(VERSION ${MIN_VER_CMAKE})
project(OpenCV CXX)
