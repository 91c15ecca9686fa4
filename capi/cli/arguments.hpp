// The command line, parsed.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace foldwise::cli {

using Json = nlohmann::ordered_json;

constexpr int kExitFailure = 1;
constexpr int kExitBadInput = 2;

struct Arguments {
  std::string command;
  std::string data;
  std::string model;
  std::string spec;
  std::string out;
  std::string plugin;
  std::string name;  // of a component
  bool json = false;
  bool quiet = false;

  // The flags' values, in the JSON documents that the C API takes.
  Json engine = Json::object();
  Json csv = Json::object();
  Json spec_overrides = Json::object();
  Json options = Json::object();  // of the command's own call
};

// Returns an exit status if it printed the help or a usage error and the program should exit.
std::optional<int> parse_arguments(int argc, char** argv, Arguments& arguments);

}  // namespace foldwise::cli
