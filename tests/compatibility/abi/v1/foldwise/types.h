/* The vocabulary that the embedding API and the plugin ABI share. */
#ifndef FOLDWISE_TYPES_H
#define FOLDWISE_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* Changes only when a program built on older headers could no longer run. */
#define FW_ABI_VERSION 1

#define FW_EXPORT __attribute__((visibility("default")))

typedef int32_t fw_status;
enum {
  FW_OK = 0,
  FW_BAD_ARGUMENT = 1, /* the calling program broke a function's contract */
  FW_BAD_SPEC = 2,     /* a spec, an option or a parameter is wrong */
  FW_BAD_DATA = 3,     /* the table cannot be read, or cannot support the request */
  FW_BAD_MODEL = 4,    /* a stored model is damaged or too new */
  FW_BAD_PLUGIN = 5,   /* a plugin is missing, broken or in conflict with another */
  FW_FIT_FAILED = 6,   /* a fit failed; in a search, every candidate did */
  FW_NO_TRIAL = 7,     /* the budget ended before any trial did */
  FW_CANCELLED = 8,    /* the work was stopped on request */
  FW_IO_ERROR = 9,     /* a file could not be written */
  FW_OUT_OF_MEMORY = 10,
  FW_INTERNAL_ERROR = 11
};

/* UTF-8 text that need not end in a zero byte. Frozen. */
typedef struct fw_string {
  const char* data;
  size_t length;
} fw_string;

typedef int32_t fw_kind;
enum {
  FW_KIND_NUMBER = 0,
  FW_KIND_CATEGORY = 1, /* strings from a small set */
  FW_KIND_TEXT = 2,     /* free text */
  FW_KIND_DATE = 3      /* seconds since 1970-01-01T00:00:00Z */
};

#endif
