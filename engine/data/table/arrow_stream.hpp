// Reads record batches from the Arrow C Stream Interface, without linking Arrow.
#pragma once

#include <memory>

#include "engine/data/table/arrow.hpp"

// The interface's frozen struct, under the guard that its specification prescribes.
#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(struct ArrowArrayStream*, struct ArrowSchema* out);
  int (*get_next)(struct ArrowArrayStream*, struct ArrowArray* out);
  const char* (*get_last_error)(struct ArrowArrayStream*);
  void (*release)(struct ArrowArrayStream*);
  void* private_data;
};

#endif

namespace foldwise {

// Owns an ArrowSchema or an ArrowArray.
struct ArrowDeleter {
  template <class T>
  void operator()(T* object) const {
    if (object->release != nullptr) object->release(object);
    delete object;
  }
};
using ArrowBatchPtr = std::unique_ptr<ArrowArray, ArrowDeleter>;

// The caller still owns `stream`, which must outlive the reader. A failure of the stream's producer
// is thrown as FW_IO_ERROR.
class ArrowStreamReader {
 public:
  explicit ArrowStreamReader(ArrowArrayStream& stream);

  [[nodiscard]] const ArrowSchema& get_schema() const { return *schema_; }
  // Returns the next batch that has rows, or null at the end of the stream.
  [[nodiscard]] ArrowBatchPtr read_batch();

 private:
  void check_status(int error_code, const char* callback) const;

  ArrowArrayStream& stream_;
  std::unique_ptr<ArrowSchema, ArrowDeleter> schema_;
  bool ended_ = false;
};

// Reads `stream` to its end, and returns a builder that holds a copy of its columns.
std::unique_ptr<TableBuilder> read_arrow_stream(ArrowArrayStream& stream);

}  // namespace foldwise
