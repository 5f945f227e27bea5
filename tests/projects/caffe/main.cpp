#include <cstdio>

int main() { std::puts("mock caffe"); }
