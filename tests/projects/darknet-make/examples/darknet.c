#include <stdio.h>

int main(void) { printf("GPU=%d GCC %d\n", GPU, __GNUC__); }
