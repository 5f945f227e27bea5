/* Helpers shared by the probes. A probe prints `key=value` lines, which toolfit validates. */
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#define PSAPI_VERSION 2
#include <windows.h>
#include <psapi.h>
#else
#include <dlfcn.h>
#endif

/* Prints the path of the shared library that defines `symbol`, or nothing if it is linked statically. */
static inline void print_library_path(const char* symbol) {
#ifdef _WIN32
  HMODULE modules[512];
  DWORD size = 0;
  if (!EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size)) return;
  for (DWORD i = 0; i < size / sizeof *modules && i < 512; ++i) {
    wchar_t wide_path[4096];
    char path[8192];
    if (GetProcAddress(modules[i], symbol) && GetModuleFileNameW(modules[i], wide_path, 4096) &&
        WideCharToMultiByte(CP_UTF8, 0, wide_path, -1, path, sizeof path, NULL, NULL)) {
      printf("library=%s\n", path);
      return;
    }
  }
#else
  Dl_info info;
  void* address = dlsym(RTLD_DEFAULT, symbol);
  if (address && dladdr(address, &info)) printf("library=%s\n", info.dli_fname);
#endif
}

/* toolfit passes `without-gpu` on a machine with no GPU, so that the probe exits after loading its libraries. */
static inline bool is_without_gpu(int argc, char** argv) { return argc > 1 && strcmp(argv[1], "without-gpu") == 0; }
