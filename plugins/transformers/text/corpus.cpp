// Builds a vocabulary in parallel. Each chunk of documents is read into its own vocabulary. The
// terms are then partitioned into lexicographic ranges, and each range merges and sorts its terms
// from every chunk.
#include "text/corpus.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "columns/cells.hpp"

namespace foldwise::text {
namespace {

constexpr size_t kWorkPerByte = 8;

// Returns the boundaries that split `documents` into chunks of about `min_bytes` bytes or more.
// Reports the work of reading them to `context`.
std::vector<size_t> split_into_chunks(std::span<const fw_string> documents, size_t min_bytes,
                                      const sdk::Context& context) {
  constexpr size_t kMaxChunks = 256;
  size_t total = 0;
  for (const fw_string document : documents) total += document.length + 1;
  context.add_work(static_cast<double>(kWorkPerByte * total));
  const size_t count = std::clamp<size_t>(std::bit_floor(total / min_bytes), 1, kMaxChunks);
  std::vector<size_t> boundaries{0};
  for (size_t end = 0, bytes = 0; end < documents.size();) {
    bytes += documents[end++].length + 1;
    if (bytes * count >= total * boundaries.size() || end == documents.size())
      boundaries.push_back(end);
  }
  return boundaries;
}

// Fills a bag for each of `documents` with assign_ids(terms, ids).
template <class AssignIds>
Bags read_bags(std::span<const fw_string> documents, const Analyzer& analyzer,
               const sdk::Context& context, const AssignIds& assign_ids) {
  Bags bags;
  Analyzer::Workspace work;
  for (const fw_string document : documents) {
    if (bags.size() % 16 == 0) context.check_stop();
    assign_ids(analyzer.extract_terms(sdk::view(document), work), bags.ids);
    bags.end_bag();
  }
  return bags;
}

// The terms of one chunk of documents.
struct ChunkTerms {
  Terms terms;
  std::vector<Frequency> frequencies;
  std::vector<size_t> range_starts;  // in `by_range`
  std::vector<int32_t> by_range;     // the terms' ids
  std::vector<int32_t> ranks;        // parallel to `by_range`: each term's rank within its range
};

std::vector<Frequency> count_frequencies(Bags& bags, const uint32_t* row_counts, size_t terms) {
  std::vector<Frequency> frequencies(terms);
  std::vector<uint32_t> last_bag(terms, UINT32_MAX);
  for (uint32_t bag = 0; bag < bags.size(); ++bag) {
    for (const int32_t id : bags[bag]) {
      frequencies[id].occurrences += row_counts[bag];
      frequencies[id].rows += row_counts[bag] * static_cast<uint32_t>(last_bag[id] != bag);
      last_bag[id] = bag;
    }
  }
  return frequencies;
}

// Returns the prefix key at which each range but the first starts. The range count is a power of
// two, chosen so that a range fits in the cache.
std::vector<uint64_t> choose_range_boundaries(std::span<const ChunkTerms> chunks) {
  constexpr size_t kTermsPerRange = 8192;
  constexpr size_t kSamplesPerRange = 16;
  size_t total = 0;
  for (const ChunkTerms& chunk : chunks) total += chunk.terms.size();
  const size_t ranges = std::clamp<size_t>(std::bit_floor(total / kTermsPerRange), 1, 1024);
  const size_t stride = total / (ranges * kSamplesPerRange) + 1;
  std::vector<uint64_t> sample;
  for (const ChunkTerms& chunk : chunks) {
    for (size_t id = 0; id < chunk.terms.size(); id += stride)
      sample.push_back(chunk.terms.get_prefix_key(id));
  }
  std::ranges::sort(sample);
  std::vector<uint64_t> boundaries;
  for (size_t range = 1; range < ranges; ++range)
    boundaries.push_back(sample[range * sample.size() / ranges]);
  return boundaries;
}

// Puts the terms and frequencies in the order of their ranges, so that each range is contiguous.
void group_by_range(ChunkTerms& chunk, std::span<const uint64_t> boundaries) {
  const size_t count = chunk.terms.size();
  std::vector<uint16_t> ranges(count);
  chunk.range_starts.assign(boundaries.size() + 2, 0);
  for (size_t id = 0; id < count; ++id) {
    const uint64_t key = chunk.terms.get_prefix_key(id);
    size_t range = 0;
    for (size_t step = (boundaries.size() + 1) / 2; step > 0; step /= 2) {
      range += step * static_cast<size_t>(boundaries[range + step - 1] <= key);
    }
    ranges[id] = static_cast<uint16_t>(range);
    ++chunk.range_starts[range + 1];
  }
  std::partial_sum(chunk.range_starts.begin(), chunk.range_starts.end(),
                   chunk.range_starts.begin());
  std::vector<size_t> next = chunk.range_starts;
  std::vector<Frequency> grouped(count);
  chunk.by_range.resize(count);
  chunk.ranks.resize(count);
  for (size_t id = 0; id < count; ++id) {
    const size_t position = next[ranges[id]]++;
    chunk.by_range[position] = static_cast<int32_t>(id);
    grouped[position] = chunk.frequencies[id];
  }
  chunk.frequencies = std::move(grouped);
  chunk.terms = chunk.terms.subset(chunk.by_range);
}

struct Range {
  Terms terms;
  std::vector<Frequency> frequencies;
};

// Also sets the chunks' ranks for this range.
Range merge_range(std::span<ChunkTerms> chunks, size_t range) {
  const auto for_each_term = [&](const auto& visit) {
    for (ChunkTerms& chunk : chunks) {
      for (size_t position = chunk.range_starts[range]; position < chunk.range_starts[range + 1];
           ++position)
        visit(chunk, position);
    }
  };
  Vocabulary merged;
  for_each_term([&](ChunkTerms& chunk, size_t position) {
    chunk.ranks[position] = merged.add(chunk.terms[position]);
  });
  const std::vector<int32_t> order = merged.terms().argsort();
  std::vector<int32_t> ranks(order.size());
  for (size_t rank = 0; rank < order.size(); ++rank)
    ranks[order[rank]] = static_cast<int32_t>(rank);
  Range sorted{merged.terms().subset(order), std::vector<Frequency>(order.size())};
  for_each_term([&](ChunkTerms& chunk, size_t position) {
    Frequency& frequency = sorted.frequencies[chunk.ranks[position] = ranks[chunk.ranks[position]]];
    frequency.occurrences += chunk.frequencies[position].occurrences;
    frequency.rows += chunk.frequencies[position].rows;
  });
  return sorted;
}

}  // namespace

std::span<const fw_string> get_documents(const sdk::Matrix& x) {
  if (x.cols() != 1) {
    throw sdk::Failure("a vectoriser reads one text column, not " + std::to_string(x.cols()) +
                       "; give each text column its own, in a ColumnTransformer");
  }
  const auto is_number = [](double value) { return !std::isnan(value); };
  if (!sdk::holds_strings(x.kind(0)) && std::ranges::any_of(x.column(0), is_number)) {
    throw sdk::Failure(columns::describe_column(x, 0) +
                       " does not hold text; set its type to \"text\" in column_types");
  }
  return x.levels(0);
}

std::vector<Bags> read_bags_with_vocabulary(const sdk::Matrix& x, const Analyzer& analyzer,
                                            const Vocabulary& vocabulary,
                                            const sdk::Context& context) {
  const auto documents = get_documents(x);
  const std::vector<size_t> boundaries = split_into_chunks(documents, size_t{1} << 15, context);
  std::vector<Bags> chunks(boundaries.size() - 1);
  context.parallel_for(chunks.size(), [&](size_t r) {
    chunks[r] = read_bags(
        documents.subspan(boundaries[r], boundaries[r + 1] - boundaries[r]), analyzer, context,
        [&](auto terms, std::vector<int32_t>& ids) { vocabulary.find_all(terms, ids); });
    chunks[r].sort_and_count(vocabulary.size());
  });
  return chunks;
}

Corpus::Corpus(const sdk::Matrix& x, const Analyzer& analyzer, const sdk::Context& context) {
  const auto documents = get_documents(x);
  std::vector<uint32_t> row_counts(documents.size());
  for (const double value : x.column(0)) {
    if (!std::isnan(value)) ++row_counts[static_cast<size_t>(value)];
  }
  const std::vector<size_t> boundaries = split_into_chunks(documents, size_t{1} << 18, context);
  chunks.resize(boundaries.size() - 1);
  std::vector<ChunkTerms> chunk_terms(chunks.size());
  context.parallel_for(chunks.size(), [&](size_t r) {
    Vocabulary chunk_vocabulary;
    chunks[r] = read_bags(documents.subspan(boundaries[r], boundaries[r + 1] - boundaries[r]),
                          analyzer, context, [&](auto words, std::vector<int32_t>& ids) {
                            for (const std::string_view term : words)
                              ids.push_back(chunk_vocabulary.add(term));
                          });
    chunk_terms[r].frequencies =
        count_frequencies(chunks[r], &row_counts[boundaries[r]], chunk_vocabulary.size());
    chunks[r].ids.shrink_to_fit();
    chunk_terms[r].terms = std::move(chunk_vocabulary).terms();
  });

  const std::vector<uint64_t> range_boundaries = choose_range_boundaries(chunk_terms);
  context.parallel_for(chunks.size(), [&](size_t r) {
    context.check_stop();
    group_by_range(chunk_terms[r], range_boundaries);
  });
  std::vector<Range> ranges(range_boundaries.size() + 1);
  context.parallel_for(ranges.size(), [&](size_t range) {
    context.check_stop();
    ranges[range] = merge_range(chunk_terms, range);
  });
  for (ChunkTerms& chunk : chunk_terms) {
    chunk.terms = Terms();
    chunk.frequencies = std::vector<Frequency>();
  }
  size_t total = 0;
  for (const Range& range : ranges) total += range.terms.size();
  context.add_work(80.0 * static_cast<double>(total));
  frequencies.reserve(total);
  std::vector<int32_t> first_indices;
  for (Range& merged : ranges) {
    context.check_stop();
    const Range range = std::move(merged);
    first_indices.push_back(static_cast<int32_t>(terms.size()));
    terms.append(range.terms);
    frequencies.insert(frequencies.end(), range.frequencies.begin(), range.frequencies.end());
  }

  context.parallel_for(chunks.size(), [&](size_t r) {
    context.check_stop();
    const ChunkTerms chunk = std::move(chunk_terms[r]);
    std::vector<int32_t> global_ids(chunk.ranks.size());
    for (size_t range = 0, position = 0; range < first_indices.size(); ++range) {
      for (; position < chunk.range_starts[range + 1]; ++position)
        global_ids[chunk.by_range[position]] = first_indices[range] + chunk.ranks[position];
    }
    for (int32_t& id : chunks[r].ids) id = global_ids[id];
    chunks[r].sort_and_count(total);
  });
}

size_t Corpus::bytes() const {
  size_t total = terms.bytes() + frequencies.size() * sizeof(Frequency);
  for (const Bags& chunk : chunks) total += chunk.bytes();
  return total;
}

}  // namespace foldwise::text
