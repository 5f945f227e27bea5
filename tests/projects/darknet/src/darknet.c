#include <stdio.h>

int main(void) {
    printf("darknet with:");
#ifdef CUDNN_HALF
    printf(" half");
#endif
#ifdef __AVX2__
    printf(" avx2");
#endif
#ifdef __SSE4A__
    printf(" sse4a");
#endif
    puts(".");
}
