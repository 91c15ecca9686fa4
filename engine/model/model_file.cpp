#include "engine/model/model_file.hpp"

#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

constexpr std::string_view kMagic = "FOLDWISE";
constexpr uint32_t kModelFormat = 1;
constexpr size_t kChecksumBytes = 16;
constexpr size_t kMaxNodeDepth = 200;

void write_node(sdk::Writer& writer, const Node& node) {
  writer(node.type, node.plugin, node.version, node.state, uint64_t{node.children.size()});
  for (const Node& child : node.children) write_node(writer, child);
}

Node read_node(sdk::Reader& reader, size_t depth) {
  sdk::require_state(depth < kMaxNodeDepth, "it is nested too deeply");
  Node node;
  uint64_t children = 0;
  reader(node.type, node.plugin, node.version, node.borrowed_state, children);
  for (uint64_t i = 0; i < children; ++i) node.children.push_back(read_node(reader, depth + 1));
  return node;
}

void check_signature(const Signature& signature) {
  const size_t classes = signature.classes.size();
  sdk::require_state(classes != 1 && signature.positive < std::max<size_t>(classes, 1) &&
                     (!signature.has_threshold || classes == 2) &&
                     signature.inputs.sparse_cols <= Inputs::kMaxSparseColumns);
  for (const Inputs::Named& column : signature.inputs.named) {
    sdk::require_state(column.kind >= FW_KIND_NUMBER && column.kind <= FW_KIND_DATE);
  }
}

// 0 if the header lacks the key, as in a file from 1.0.0.
size_t read_row_count(const Json& header, std::string_view key) {
  const Json* count = find_member(header, key);
  if (count == nullptr) return 0;
  if (!count->is_number_integer() || *count < 0)
    fail(FW_BAD_MODEL, "its header has {}={}; expected an integer >= 0", key,
         format_excerpt(*count));
  return count->get<size_t>();
}

}  // namespace

std::string encode_model(const Model& model) {
  const Node root = model.predictor().save();
  sdk::Writer writer;
  writer.bytes() = kMagic;
  const Json header{{"plugins", list_required_plugins(root)},
                    {"pipeline", model.pipeline()},
                    {"written", model.signature().parsing_defaults.save()},
                    {"training_row_count", model.signature().training_row_count},
                    {"table_row_count", model.signature().table_row_count}};
  writer(kModelFormat, to_text(header), model.signature());
  reserve_large(writer.bytes(), writer.bytes().size() + root.stored_size() + kChecksumBytes);
  write_node(writer, root);
  writer(Digest().with_bytes(writer.bytes()));
  return std::move(writer.bytes());
}

std::shared_ptr<const Model> decode_model(std::string_view bytes,
                                          std::shared_ptr<const Registry> registry) {
  if (!bytes.starts_with(kMagic)) fail(FW_BAD_MODEL, "it is not a Foldwise model");
  sdk::require_state(bytes.size() >= kMagic.size() + kChecksumBytes, "it ends early");
  const std::string_view covered = bytes.substr(0, bytes.size() - kChecksumBytes);
  sdk::Reader reader(covered.substr(kMagic.size()));
  uint32_t format = 0;
  reader(format);
  if (format != kModelFormat) {
    fail(FW_BAD_MODEL,
         "it has format {}, and this version of Foldwise reads format {}; upgrade Foldwise", format,
         kModelFormat);
  }
  Digest checksum;
  sdk::Reader(bytes.substr(covered.size()))(checksum);
  if (checksum != Digest().with_bytes(covered)) {
    fail(FW_BAD_MODEL, "it is damaged or cut short: its checksum does not match");
  }

  std::string header;
  Signature signature;
  reader(header, signature);
  const Node root = read_node(reader, 0);
  reader.finish();
  check_signature(signature);
  const Json header_json = parse_json(header, "its header", FW_BAD_MODEL);
  const Json* pipeline = find_member(header_json, "pipeline");
  sdk::require_state(pipeline != nullptr);
  if (const Json* written = find_member(header_json, "written"))
    signature.parsing_defaults = ParsingDefaults::load(*written);
  signature.training_row_count = read_row_count(header_json, "training_row_count");
  signature.table_row_count = read_row_count(header_json, "table_row_count");
  SchemaPtr schema = signature.inputs.schema();
  PredictorPtr predictor = load_predictor(root, schema, signature.classes.size(), *registry);
  sdk::require_state(!signature.has_threshold || predictor->supported_outputs().proba);
  return std::make_shared<Model>(std::move(signature), *pipeline, std::move(predictor),
                                 std::move(registry), std::move(schema));
}

}  // namespace foldwise
