#include "arguments.hpp"

#include <foldwise/foldwise.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <sstream>

#include "terminal.hpp"

namespace foldwise::cli {
namespace {

// Declares one command's flags. Each writes its value to a key of a JSON object.
class CommandBuilder {
 public:
  CommandBuilder(CLI::App& program, const char* name, const char* summary, Arguments& arguments)
      : app_(*program.add_subcommand(name, summary)), arguments_(arguments) {
    app_.callback([&arguments, name] { arguments.command = name; });
  }

  // `placeholder` is for a flag; a positional argument has none.
  CommandBuilder& add_path(const char* name, std::string& destination, const char* help,
                           bool required = true, const char* placeholder = "") {
    app_.add_option(name, destination, help)->required(required)->type_name(placeholder);
    return *this;
  }

  CommandBuilder& add_text(const char* flag, Json& destination, const char* pointer,
                           const char* placeholder, const char* help) {
    add_option(flag, placeholder, help, [&destination, pointer](const std::string& value) {
      destination[Json::json_pointer(pointer)] = value;
    });
    return *this;
  }

  // The library, not the parser, checks whether the number is an integer and in range.
  CommandBuilder& add_number(const char* flag, Json& destination, const char* pointer,
                             const char* help) {
    add_option(flag, "N", help, [&destination, flag, pointer](const std::string& value) {
      const Json parsed = Json::parse(value.starts_with('.') ? "0" + value : value, nullptr, false);
      if (!parsed.is_number())
        throw CLI::ValidationError(flag, "\"" + value + "\" is not a number");
      destination[Json::json_pointer(pointer)] = parsed;
    });
    return *this;
  }

  CommandBuilder& add_list(const char* flag, Json& destination, const char* key,
                           const char* placeholder, const char* help, char separator = 0) {
    add_option(flag, placeholder, help,
               [&destination, key](const std::string& value) { destination[key].push_back(value); })
        ->delimiter(separator)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    return *this;
  }

  CommandBuilder& add_toggle(const char* flag, Json& destination, const char* key, bool value,
                             const char* help) {
    app_.add_flag_callback(
            flag, [&destination, key, value] { destination[key] = value; }, help)
        ->group(group_);
    return *this;
  }

  CommandBuilder& add_flag(const char* name, bool& destination, const char* help) {
    app_.add_flag_callback(name, [&destination] { destination = true; }, help)->group(group_);
    return *this;
  }

  CommandBuilder& add_json() { return add_flag("--json", arguments_.json, "Print JSON"); }
  CommandBuilder& add_model() {
    return add_path("MODEL", arguments_.model, "A model file, or a run's folder");
  }

  CommandBuilder& add_spec() {
    return add_path("--spec", arguments_.spec, "A JSON file that describes the work", false, "FILE")
        .add_text("--target", arguments_.spec_overrides, "/target", "COLUMN",
                  "The column to predict");
  }

  CommandBuilder& add_engine() {
    return add_number("--threads", arguments_.engine, "/threads", "Use at most N threads")
        .add_list("--plugin", arguments_.engine, "plugins", "PATH",
                  "Load a plugin, or a folder of them; may be repeated");
  }

  CommandBuilder& add_data() {
    add_path("DATA", arguments_.data, "A CSV file, which may be gzipped; - for standard input");
    Json& csv = arguments_.csv;
    add_number("--memory-mb", csv, "/memory_mb", "Use at most N MB of memory, reading included");
    group_ = "Reading DATA (needed only when a message asks)";
    add_text("--delimiter", csv, "/delimiter", "C", "A character, tab or none");
    add_toggle("--header", csv, "header", true, "The first row names the columns");
    add_toggle("--no-header", csv, "header", false, "The first row is data");
    add_number("--skip", csv, "/skip", "Lines above the table");
    add_number("--skip-first", csv, "/skip_first", "Rows under the header, such as units");
    add_number("--skip-last", csv, "/skip_last", "Rows at the end, such as totals");
    add_toggle("--short-rows", csv, "short_rows", true, "A row may lack its last cells");
    add_text("--empty-rows", csv, "/empty_rows", "HOW", "keep or skip rows of bare delimiters");
    add_text("--decimal", csv, "/decimal", "MARK", "The decimal mark: . or ,");
    add_toggle("--day-first", csv, "day_first", true, "01/02/2024 is in February");
    add_toggle("--month-first", csv, "day_first", false, "01/02/2024 is in January");
    add_number("--century-start", csv, "/century_start", "Two-digit years run from the year N");
    add_list("--missing", csv, "missing", "MARK",
             "Another mark for a missing value; may be repeated");
    add_text("--label-case", csv, "/label_case", "HOW",
             "merge or keep labels that differ only in case");
    add_text("--encoding", csv, "/encoding", "NAME", "The file's encoding, if it is not UTF-8");
    group_ = "Options";
    return *this;
  }

 private:
  CLI::Option* add_option(const char* flag, const char* placeholder, const char* help,
                          const std::function<void(const std::string&)>& store) {
    const auto store_all = [store](const CLI::results_t& values) {
      for (const std::string& value : values) store(value);
      return true;
    };
    return app_.add_option(flag, store_all, help)->type_name(placeholder)->group(group_);
  }

  CLI::App& app_;
  Arguments& arguments_;
  std::string group_ = "Options";
};

struct CommandDefinition {
  const char* name;
  const char* summary;
  void (*declare)(CommandBuilder&, Arguments&);
};

constexpr std::array kCommands{
    CommandDefinition{
        "search", "Find the best pipeline, and say how far its score can be trusted",
        [](CommandBuilder& command, Arguments& a) {
          command.add_spec()
              .add_text("--task", a.spec_overrides, "/task", "TASK", "classification or regression")
              .add_list("--scoring", a.spec_overrides, "scoring", "NAME,...",
                        "Scorers, of which the first ranks", ',')
              .add_text("--strategy", a.spec_overrides, "/strategy/type", "NAME",
                        "grid, random, bayes, ...")
              .add_number("--trials", a.spec_overrides, "/budget/trials",
                          "Try at most N candidates")
              .add_number("--seconds", a.spec_overrides, "/budget/seconds",
                          "Finish within N seconds")
              .add_number("--seed", a.spec_overrides, "/seed", "The seed of everything random")
              .add_path("--out", a.out,
                        "A folder for the model and results; a stopped run resumes there", false,
                        "FOLDER")
              .add_toggle("--overwrite", a.options, "overwrite", true,
                          "Replace the run that the folder holds")
              .add_toggle("--out-of-fold", a.options, "out_of_fold", true,
                          "Also write the winner's out-of-fold predictions")
              .add_toggle("--importance", a.options, "importance", true,
                          "Add the columns' permutation importance to the report and the JSON")
              .add_flag("--quiet", a.quiet, "Show no progress")
              .add_json()
              .add_engine()
              .add_data();
        }},
    CommandDefinition{"fit", "Fit one pipeline, with no search",
                      [](CommandBuilder& command, Arguments& a) {
                        command.add_spec()
                            .add_path("--out", a.out, "The model file to write", true, "FILE")
                            .add_toggle("--overwrite", a.options, "overwrite", true,
                                        "Replace that file even if it is not a model")
                            .add_engine()
                            .add_data();
                      }},
    CommandDefinition{
        "predict", "Print a model's predictions as CSV",
        [](CommandBuilder& command, Arguments& a) {
          command.add_model()
              .add_toggle("--proba", a.options, "proba", true, "Print each class's probability")
              .add_list("--keep", a.options, "keep", "COLUMN,...",
                        "Copy these columns to the output", ',')
              .add_path("--out", a.out, "Write to this file, which is replaced only on success",
                        false, "FILE")
              .add_engine()
              .add_data();
        }},
    CommandDefinition{"score", "Score a model on rows whose targets are known",
                      [](CommandBuilder& command, Arguments& a) {
                        command.add_model()
                            .add_list("--scoring", a.options, "scoring", "NAME,...",
                                      "Scorers; by default the search's", ',')
                            .add_json()
                            .add_engine()
                            .add_data();
                      }},
    CommandDefinition{"show", "Print a model's steps, features and coefficients",
                      [](CommandBuilder& command, Arguments& /*a*/) {
                        command.add_model().add_json().add_engine();
                      }},
    CommandDefinition{"explain", "Rank the columns by how much shuffling each one costs",
                      [](CommandBuilder& command, Arguments& a) {
                        command.add_model()
                            .add_text("--scoring", a.options, "/scoring", "NAME",
                                      "A scorer; by default the search's")
                            .add_number("--repeats", a.options, "/repeats",
                                        "Shuffles of each column; 5 by default")
                            .add_number("--seed", a.options, "/seed", "The seed of the shuffles")
                            .add_json()
                            .add_engine()
                            .add_data();
                      }},
    CommandDefinition{"inspect", "Show how a file is read",
                      [](CommandBuilder& command, Arguments& /*a*/) {
                        command.add_spec().add_json().add_engine().add_data();
                      }},
    CommandDefinition{
        "plugins", "List what is loaded, or one component's parameters",
        [](CommandBuilder& command, Arguments& a) {
          command.add_path("NAME", a.name, "A component", false).add_json().add_engine();
        }},
    CommandDefinition{"check-plugin", "Test that a plugin keeps the ABI's promises",
                      [](CommandBuilder& command, Arguments& a) {
                        command.add_path("PATH", a.plugin, "A plugin, or a folder of them")
                            .add_text("--component", a.options, "/component", "NAME",
                                      "Check this component alone")
                            .add_text("--check", a.options, "/check", "NAME",
                                      "Run this check alone")
                            .add_number("--seconds", a.options, "/seconds",
                                        "A check that takes longer has hung; 60 by default")
                            .add_json();
                      }},
};

// Declares only the named command, since declaring them all would take a sixth of a small run.
void declare_commands(CLI::App& program, std::string_view first_word, Arguments& arguments) {
  const bool known = std::ranges::count(kCommands, first_word, &CommandDefinition::name) > 0;
  for (const CommandDefinition& definition : kCommands) {
    if (known && definition.name != first_word) continue;
    CommandBuilder command(program, definition.name, definition.summary, arguments);
    definition.declare(command, arguments);
  }
}

}  // namespace

std::optional<int> parse_arguments(int argc, char** argv, Arguments& arguments) {
  CLI::App program("Foldwise tunes a pipeline on a table, or finds one.", "foldwise");
  program.set_version_flag("--version", std::string("foldwise ") + fw_version());
  program.require_subcommand(0, 1);
  declare_commands(program, argc > 1 ? argv[1] : "", arguments);
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    // The message quotes the arguments.
    std::ostringstream message;
    const int status = program.exit(error, std::cout, message);
    std::cerr << escape_controls(message.str());
    return status == 0 ? 0 : kExitBadInput;
  }
  if (!arguments.command.empty()) return std::nullopt;
  std::cerr << program.help();
  return kExitBadInput;
}

}  // namespace foldwise::cli
