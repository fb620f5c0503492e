#include <cstdio>

#include "cli/command.h"
#include "pipeline/settings/service_table.h"

// The scripts are made from the commands' tables, so a Tab starts no program.

namespace tagd {
namespace {

std::string spaced(const Names& names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : " ").append(name);
  return text;
}

std::string command_names() {
  Names names;
  for (const Command& command : all_commands()) names.push_back(command.name);
  return spaced(names);
}

constexpr std::string_view kBashStart = R"(_tagd() {
  # Bash splits words at '=', so they are taken from the line.
  local line=${COMP_LINE:0:COMP_POINT} words offers files=()
  local word=${line##* }
  read -ra words <<<"${line%"$word"}"
  local flag=${words[-1]}
  if [[ $word == --*=* ]]; then flag=${word%%=*} word=${word#*=}; fi
  case "${words[1]} $flag $word" in
)";

constexpr std::string_view kBashEnd = R"(  esac
  local last=${word##*,}
  mapfile -t COMPREPLY < <(compgen "${files[@]}" -P "${word%"$last"}" -W "$offers" -- "$last")
  if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace; fi
}
complete -o default -F _tagd tagd
)";

std::string bash_script() {
  std::string script(kBashStart);
  const auto offer = [&](const std::string& start, const std::string& offers, bool files = false) {
    script += "    '" + start + "'*) offers='" + offers +
              (files ? "' files=(-f); compopt -o filenames ;;\n" : "' ;;\n");
  };
  offer(" ", command_names() + " help --help --version");
  offer("help ", command_names() + " settings");
  offer("completion ", "bash zsh");
  for (const Command& command : all_commands()) {
    const std::string name(command.name);
    std::string flags = "--help";
    for (const SettingRow* row : command.rows) {
      if (row->flag.empty()) continue;
      const std::string flag = "--" + std::string(row->flag);
      flags += ' ' + flag + (row->is_switch ? "" : "=");
      const auto& [names, or_a_file] = row->choices;
      if (!names.empty()) offer(name + ' ' + flag + ' ', spaced(names), or_a_file);
    }
    script += "    '" + name + " '*' -'*) offers='" + flags + "' ;;\n";
  }
  return script.append(kBashEnd);
}

/// For use within single quotes and square brackets.
std::string zsh_description(std::string_view help) {
  std::string text;
  for (const char c : help.substr(0, std::min(help.find(". "), help.size() - 1))) {
    if (c == '[' || c == ']') text += '\\';
    text += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return text;
}

std::string zsh_flag(const SettingRow& row) {
  const std::string flag = "'--" + std::string(row.flag);
  const std::string help = '[' + zsh_description(row.help) + ']';
  if (row.is_switch) return flag + help + '\'';
  const auto& [names, or_a_file] = row.choices;
  if (names.empty()) return flag + '=' + help + ": :_files'";
  return flag + '=' + help + ": :{compadd " + spaced(names) + (or_a_file ? "; _files}'" : "}'");
}

std::string zsh_script() {
  std::string script = "#compdef tagd\n_tagd() {\n  local -a commands=(\n";
  std::string cases;
  for (const Command& command : all_commands()) {
    const std::string name(command.name);
    script += "    '" + name + ':' + zsh_description(command.summary) + "'\n";
    cases += "    " + name + ") _arguments --help";
    for (const SettingRow* row : command.rows) {
      if (!row->flag.empty()) cases += " \\\n      " + zsh_flag(*row);
    }
    cases += command.operands.empty() ? " ;;\n" : " '*: :_files' ;;\n";
  }
  return script + R"(  )
  if ((CURRENT == 2)); then _describe command commands; return; fi
  shift words
  ((CURRENT--))
  case $words[1] in
    help) _describe command commands; compadd settings ;;
    completion) compadd bash zsh ;;
)" + cases +
         R"(  esac
}
# This file may be sourced, or loaded from a folder of the fpath.
if [[ $funcstack[1] == _tagd ]]; then _tagd "$@"; else compdef _tagd tagd; fi
)";
}

int print_completion(const Arguments& arguments) {
  const std::string shell = arguments.operands.size() == 1 ? arguments.operands[0] : "";
  if (shell != "bash" && shell != "zsh") throw UsageError("name one shell: bash or zsh");
  std::fputs((shell == "bash" ? bash_script() : zsh_script()).c_str(), stdout);
  return kExitSuccess;
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .operands = " bash|zsh",
          .summary = "Print a script that completes tagd's command line.",
          .details =
              "The package installs both. Without it, put 'source <(tagd completion bash)' "
              "into your shell's start-up file.",
          .rows = {&kService.log_level},
          .run = print_completion};
}

}  // namespace tagd
