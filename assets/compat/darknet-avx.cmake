# Written by toolfit: darknet tests the processor type before CMake has detected it, so it never
# enables AVX. This sets IS_X86 if the host CPU supports AVX2.
include(CheckCSourceRuns)
set(CMAKE_REQUIRED_QUIET ON)
if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
  check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx2\"); }" TOOLFIT_HAS_AVX2)
endif()
unset(CMAKE_REQUIRED_QUIET)
if(TOOLFIT_HAS_AVX2)
  set(IS_X86 TRUE)
endif()

# With AVX, darknet also enables SSE4a, which only AMD processors support.
macro(toolfit_remove_sse4a_flag)
  string(REPLACE " -msse4a" "" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
  string(REPLACE " -msse4a" "" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endmacro()
cmake_language(DEFER CALL toolfit_remove_sse4a_flag)
