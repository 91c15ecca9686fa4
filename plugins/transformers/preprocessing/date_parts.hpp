// Dates as numbers that a model can use.
#pragma once

#include <chrono>
#include <cmath>
#include <foldwise/sdk/plugin.hpp>

#include "runtime/parallel_loops.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

enum class DatePart : uint8_t { kYear, kMonth, kDay, kWeekday, kHour, kTimestamp };

inline constexpr std::array<std::string_view, 6> kDatePartNames{"year",    "month", "day",
                                                                "weekday", "hour",  "timestamp"};

[[gnu::always_inline]] inline double extract_date_part(double seconds, DatePart part) {
  namespace chrono = std::chrono;
  if (part == DatePart::kTimestamp || std::isnan(seconds)) return seconds;
  constexpr double kCalendarLimit = 9e11;  // chrono's years end at 32,767
  const chrono::sys_seconds time(chrono::seconds(
      static_cast<int64_t>(std::floor(std::clamp(seconds, -kCalendarLimit, kCalendarLimit)))));
  const auto day = chrono::floor<chrono::days>(time);
  if (part == DatePart::kHour) return chrono::floor<chrono::hours>(time - day).count();
  if (part == DatePart::kWeekday) return chrono::weekday(day).iso_encoding() - 1;
  const chrono::year_month_day date(day);
  if (part == DatePart::kYear) return static_cast<int>(date.year());
  return part == DatePart::kMonth ? static_cast<unsigned>(date.month())
                                  : static_cast<unsigned>(date.day());
}

class DateParts {
 public:
  static constexpr const char* manifest = R"json({
    "name": "DateParts", "kind": "transformer", "abilities": ["missing"],
    "doc": "Foldwise's own. Splits each date column into the parts that vary in the training rows, and passes other columns on.",
    "params": {
      "parts": {"type": "list", "ours": true,
        "items": {"choices": ["year", "month", "day", "weekday", "hour", "timestamp"]},
        "default": ["year", "month", "day", "weekday", "hour", "timestamp"],
        "doc": "The parts to make, in UTC. Monday is 0; a timestamp is seconds since 1970."}}})json";

  static DateParts fit(Params params, const Dataset& train, const Context& context) {
    const Matrix& x = train.x;
    const Value requested_parts = params["parts"];
    DateParts model;
    size_t non_date_count = 0;
    for (size_t j = 0; j < x.cols(); ++j) {
      if (x.kind(j) != FW_KIND_DATE) {
        model.sources_.push_back({j, DatePart::kTimestamp});
        ++non_date_count;
        continue;
      }
      const auto dates = x.column(j);
      const auto first = std::ranges::find_if(dates, [](double date) { return !std::isnan(date); });
      if (first == dates.end()) continue;
      for (size_t k = 0; k < requested_parts.size(); ++k) {
        context.check_stop();
        const auto part = static_cast<DatePart>(
            std::ranges::find(kDatePartNames, requested_parts.item(k).text()) -
            kDatePartNames.begin());
        const auto differs = [&, first_value = extract_date_part(*first, part)](double date) {
          return !std::isnan(date) && extract_date_part(date, part) != first_value;
        };
        if (std::ranges::any_of(dates, differs)) model.sources_.push_back({j, part});
      }
    }
    if (non_date_count == x.cols()) {
      context.warn("no_date_column",
                   "DateParts is given no date; if a column holds a spreadsheet's day numbers, "
                   "make it a \"date\" in \"column_types\"");
    }
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    const DenseOutput dense = out.dense(sources_.size());
    runtime::parallel_for_elements(context, x.rows(), sources_.size(), 6,
                                   [&](size_t k, size_t i, size_t end) {
                                     const auto [col, part] = sources_[k];
                                     for (; i < end; ++i)
                                       dense.column(k)[i] = extract_date_part(x(i, col), part);
                                   });
  }

  void columns(const Shape& input, const Columns& out) const {
    for (const auto& [col, part] : sources_) {
      std::string name(input.name(col));
      if (input.kind(col) == FW_KIND_DATE) {
        name.append("_").append(kDatePartNames[static_cast<size_t>(part)]);
      }
      out.add(name);
    }
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(sources_);
  }

  void restore(const Shape& input) const {
    for (const auto& [col, part] : sources_) {
      require_state(col < input.cols() && part <= DatePart::kTimestamp);
    }
  }

 private:
  // One output column. A non-date column uses kTimestamp, which passes its values through.
  struct Source {
    template <class Archive>
    void state(Archive& archive) {
      archive(col, part);
    }

    size_t col;
    DatePart part;
  };

  std::vector<Source> sources_;
};

}  // namespace foldwise::preprocessing
