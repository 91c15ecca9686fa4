// Copies record batches in from the Arrow C Data Interface, without linking Arrow.
#pragma once

#include <cstdint>

#include "engine/data/table/memory_table.hpp"

// The interface's two frozen structs, under the guard that its specification prescribes.
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t n_children;
  struct ArrowSchema** children;
  struct ArrowSchema* dictionary;
  void (*release)(struct ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  struct ArrowArray** children;
  struct ArrowArray* dictionary;
  void (*release)(struct ArrowArray*);
  void* private_data;
};

#endif

namespace foldwise {

// Throws FW_BAD_DATA unless `schema` describes a record batch.
void check_arrow_schema(const ArrowSchema& schema);

// Adds each child of the struct arrays `batches`, whose lengths must sum to the builder's rows.
// Accepts nulls, bools, integers, floats, decimals, strings, dictionaries, dates, timestamps, and
// times and durations (as seconds). A column of another type is added as unreadable. The caller
// still owns the structs; with `borrow`, the batches must outlive the table.
void add_arrow_columns(TableBuilder& builder, const ArrowSchema& schema,
                       std::span<const ArrowArray* const> batches, bool borrow = false);

}  // namespace foldwise
