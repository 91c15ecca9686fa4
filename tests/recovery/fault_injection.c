/* An LD_PRELOAD library that injects a fault into the Nth call that changes the file system.
 *
 * FAULT_INDEX     N, counted from 0
 * FAULT_KIND      "kill": SIGKILL before the call. "error": that call fails with EIO.
 *                 "full": from that call on, those that need space fail with ENOSPC.
 * FAULT_NO_LINKS  if set, link and symlink fail with EPERM, as on FAT.
 *
 * It prints "fault injected" to standard error when it reaches call N. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static long call_count;

/* Returns whether the current call must fail, and if so sets errno. */
static bool inject_fault(bool needs_space) {
  const char* kind = getenv("FAULT_KIND");
  const char* index_text = getenv("FAULT_INDEX");
  if (kind == NULL || index_text == NULL) return false;
  const long fault_index = strtol(index_text, NULL, 10);
  const long index = __atomic_fetch_add(&call_count, 1, __ATOMIC_SEQ_CST);
  if (index == fault_index) dprintf(STDERR_FILENO, "fault injected\n");
  if (index >= fault_index && strcmp(kind, "kill") == 0) raise(SIGKILL);
  const bool is_full = strcmp(kind, "full") == 0;
  if (is_full ? index < fault_index || !needs_space : index != fault_index) return false;
  errno = is_full ? ENOSPC : EIO;
  return true;
}

static bool inject_link_fault(void) {
  if (getenv("FAULT_NO_LINKS") == NULL) return inject_fault(true);
  errno = EPERM;
  return true;
}

#define INTERPOSE(type, name, parameters, arguments, should_fail, error_value) \
  __attribute__((visibility("default"))) type name parameters {                \
    if (should_fail) return error_value;                                       \
    return ((__typeof__(&name))dlsym(RTLD_NEXT, #name))arguments; /* NOLINT */ \
  }

/* clang-format off */
INTERPOSE(FILE*, fopen, (const char* path, const char* mode), (path, mode),
          mode[0] == 'w' && inject_fault(true), NULL)
INTERPOSE(int, fflush, (FILE* file), (file),
          file != NULL && fileno(file) > STDERR_FILENO && inject_fault(true), EOF)
INTERPOSE(ssize_t, pwrite64, (int file, const void* bytes, size_t size, off64_t offset),
          (file, bytes, size, offset), inject_fault(true), -1)
INTERPOSE(int, mkdir, (const char* path, mode_t mode), (path, mode), inject_fault(true), -1)
INTERPOSE(int, link, (const char* from, const char* to), (from, to), inject_link_fault(), -1)
INTERPOSE(int, symlink, (const char* from, const char* to), (from, to), inject_link_fault(), -1)
INTERPOSE(int, rename, (const char* from, const char* to), (from, to),
          inject_fault(faccessat(AT_FDCWD, to, F_OK, AT_SYMLINK_NOFOLLOW) != 0), -1)
INTERPOSE(int, remove, (const char* path), (path), inject_fault(false), -1)
INTERPOSE(int, unlink, (const char* path), (path), inject_fault(false), -1)
INTERPOSE(int, unlinkat, (int directory, const char* path, int flags), (directory, path, flags),
          inject_fault(false), -1)
/* clang-format on */

/* The data survives SIGKILL without it, so the tests do not wait for the disk. */
__attribute__((visibility("default"))) int fdatasync(int fildes) {
  (void)fildes;
  return inject_fault(true) ? -1 : 0;
}
