# Written by toolfit: darknet disables half precision unless the architectures include one of a
# few old values. It checks each GPU at run time, so the code is safe to compile for any of them.
add_compile_definitions(CUDNN_HALF)
cmake_language(DEFER CALL set ENABLE_CUDNN_HALF TRUE CACHE BOOL "Enable CUDNN Half precision" FORCE)
