# Written by toolfit: since release 22, protobuf's headers require C++17 and call into Abseil, which
# Caffe does not link.
set(CMAKE_CXX_STANDARD 17)
find_package(absl CONFIG REQUIRED)
link_libraries(absl::absl_check absl::absl_log absl::cord absl::hash absl::raw_hash_set absl::strings)
