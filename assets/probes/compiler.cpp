// Exercises the C++ standard library headers, the runtime library and exception handling.
#include <cstdio>
#include <stdexcept>
#include <vector>

int main() {
  std::vector<int> numbers(6, 7);
  int sum = 0;
  try {
    for (std::size_t i = 0;; ++i) sum += numbers.at(i);
  } catch (const std::out_of_range&) {
    std::printf("value=%d\n", sum);
  }
#if defined(__clang__)
  std::printf("version=%d.%d\n", __clang_major__, __clang_minor__);
#elif defined(_MSC_VER) && _MSC_VER >= 1900
  std::printf("version=14.%d\n", _MSC_VER - 1900);
#elif defined(__GNUC__)
  std::printf("version=%d.%d\n", __GNUC__, __GNUC_MINOR__);
#endif
}
