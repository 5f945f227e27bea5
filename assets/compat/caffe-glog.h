/* Written by toolfit: glog 0.7 expects this macro from its CMake target, which Caffe does not use. */
#ifndef GLOG_USE_GLOG_EXPORT
#define GLOG_USE_GLOG_EXPORT
#endif
