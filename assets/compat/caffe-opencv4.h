/* Written by toolfit: defines two constants that Caffe uses and OpenCV 4 removed. */
#define CV_LOAD_IMAGE_COLOR cv::IMREAD_COLOR
#define CV_LOAD_IMAGE_GRAYSCALE cv::IMREAD_GRAYSCALE
