#include "engine/data/table/arrow_stream.hpp"

#include <system_error>
#include <vector>

namespace foldwise {

ArrowStreamReader::ArrowStreamReader(ArrowArrayStream& stream)
    : stream_(stream), schema_(new ArrowSchema{}) {
  if (stream.release == nullptr || stream.get_schema == nullptr || stream.get_next == nullptr) {
    fail(FW_BAD_ARGUMENT, "the Arrow stream is released");
  }
  check_status(stream.get_schema(&stream, schema_.get()), "get_schema");
  check_arrow_schema(*schema_);
}

void ArrowStreamReader::check_status(int error_code, const char* callback) const {
  if (error_code == 0) return;
  const char* const message =
      stream_.get_last_error != nullptr ? stream_.get_last_error(&stream_) : nullptr;
  fail(FW_IO_ERROR, "the Arrow stream's {} failed: {}", callback,
       message != nullptr ? message : std::generic_category().message(error_code));
}

ArrowBatchPtr ArrowStreamReader::read_batch() {
  while (!ended_) {
    ArrowBatchPtr batch(new ArrowArray{});
    check_status(stream_.get_next(&stream_, batch.get()), "get_next");
    ended_ = batch->release == nullptr;
    if (ended_ || batch->length == 0) continue;
    if (batch->length < 0) fail(FW_BAD_DATA, "an Arrow batch has the length {}", batch->length);
    return batch;
  }
  return nullptr;
}

std::unique_ptr<TableBuilder> read_arrow_stream(ArrowArrayStream& stream) {
  ArrowStreamReader reader(stream);
  std::vector<ArrowBatchPtr> owners;
  std::vector<const ArrowArray*> batches;
  size_t row_count = 0;
  while (ArrowBatchPtr batch = reader.read_batch()) {
    row_count += batch->length;
    batches.push_back(owners.emplace_back(std::move(batch)).get());
  }
  auto builder = std::make_unique<TableBuilder>(row_count);
  add_arrow_columns(*builder, reader.get_schema(), batches);
  return builder;
}

}  // namespace foldwise
