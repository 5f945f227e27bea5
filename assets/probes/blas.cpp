#if defined(WITH_MKL)
#include <mkl_cblas.h>
#else
// Some versions of cblas.h do not declare C linkage.
extern "C" {
#include <cblas.h>
}
#endif

#include "probe.h"

int main() {
  const double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 6};
  double product[4] = {0};
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, b, 2, 0, product, 2);
  print_library_path("cblas_dgemm");
  const bool is_rest_correct = product[0] == 19 && product[1] == 18 && product[2] == 43;
  printf("value=%g\n", is_rest_correct ? product[3] : -1.0);
}
