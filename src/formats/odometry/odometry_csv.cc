#include <algorithm>
#include <array>
#include <locale>
#include <map>
#include <numbers>
#include <optional>
#include <sstream>

#include "base/document/document.h"
#include "formats/odometry/odometry_file.h"

namespace tagd {
namespace {

constexpr std::int64_t kMaxFileBytes = 256 << 20;
constexpr std::size_t kMaxRowBytes = 64 << 10;
constexpr int kMaxRowsAboveHeader = 20;

using Cells = std::vector<std::string>;

class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// Without their quotes.
  std::optional<Cells> next() {
    if (rest_.empty()) return std::nullopt;
    ++row_;
    Cells cells(1);
    std::size_t at = 0;
    for (bool is_quoted = false; at < rest_.size(); ++at) {
      const char letter = rest_[at];
      if (at > kMaxRowBytes) fail("it is longer than 64 KiB, or a quote is not closed");
      if (!is_quoted && (letter == '\n' || letter == '\r')) break;
      if (letter == '"' && (is_quoted || cells.back().find_first_not_of(' ') == std::string::npos ||
                            rest_[at - 1] == '"')) {
        is_quoted = !is_quoted;
      } else if (letter == separator_ && !is_quoted) {
        cells.emplace_back();
      } else {
        cells.back() += letter;
      }
    }
    rest_.remove_prefix(
        std::min(at + (rest_.substr(at).starts_with("\r\n") ? 2 : 1), rest_.size()));
    return cells;
  }

  [[nodiscard]] int row() const { return row_; }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError("row " + std::to_string(row_) + ": " + cause);
  }

 private:
  std::string_view rest_;
  char separator_;
  int row_ = 0;
};

struct Column {
  std::size_t index;
  double unit;  ///< In seconds, metres or radians. A time without a unit has 0.
};

using Columns = std::array<Column, 4>;  ///< Time, x, y and yaw.
using Units = std::map<std::string_view, double>;

struct Quantity {
  std::vector<std::string_view> names;
  Units units;
};

const std::array<Quantity, 4>& quantities() {
  constexpr double kDegree = std::numbers::pi / 180;
  static const Units kLengths = {{"", 1},      {"m", 1},      {"meters", 1},  {"metres", 1},
                                 {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}};
  static const std::array<Quantity, 4> kQuantities = {
      {{{"time", "timestamp", "t"},
        {{"", 0}, {"s", 1}, {"sec", 1}, {"seconds", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}}},
       {{"x"}, kLengths},
       {{"y"}, kLengths},
       {{"yaw", "heading", "theta"},
        {{"", 1}, {"rad", 1}, {"radians", 1}, {"deg", kDegree}, {"degrees", kDegree}}}}};
  return kQuantities;
}

/// A title is a name and a unit, such as "x_m" or "Yaw (deg)".
std::optional<Column> find_column(const Cells& titles, const Quantity& quantity) {
  const std::locale& ascii = std::locale::classic();
  for (std::size_t i = 0; i < titles.size(); ++i) {
    std::string title = titles[i];
    for (char& letter : title)
      letter = std::isalnum(letter, ascii) ? std::tolower(letter, ascii) : ' ';
    std::string name;
    std::string unit;
    std::istringstream(title) >> name >> unit;
    if (std::ranges::count(quantity.names, name) > 0 && quantity.units.contains(unit))
      return Column{i, quantity.units.at(unit)};
  }
  return std::nullopt;
}

std::optional<Columns> find_columns(const Cells& titles) {
  Columns columns = {};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::optional<Column> column = find_column(titles, quantities().at(i));
    if (!column) return std::nullopt;
    columns.at(i) = *column;
  }
  return columns;
}

void replace_all(std::string& text, std::string_view old, std::string_view with) {
  std::string changed;
  std::string_view rest = text;
  for (std::size_t at = 0; (at = rest.find(old)) != std::string::npos;
       rest.remove_prefix(at + old.size()))
    changed.append(rest.substr(0, at)).append(with);
  text = changed.append(rest);
}

/// The last comma or point is the decimal one, unless there are several of its kind.
std::optional<double> number_in_cell(std::string text) {
  for (const char* blank : {" ", "\t", "'", "\u00a0", "\u202f"}) replace_all(text, blank, "");
  replace_all(text, "\u2212", "-");
  if (const std::size_t last = text.find_last_of(",."); last != std::string::npos) {
    const char mark = text[last];
    std::erase(text, mark == ',' ? '.' : ',');
    replace_all(text, {&mark, 1}, std::ranges::count(text, mark) == 1 ? "." : "");
  }
  return parse_number(text);
}

OdometryRows read_rows(CsvReader& csv, const Columns& columns) {
  OdometryRows table = {.rows = {}, .tick_s = columns[0].unit, .warnings = {}};
  std::vector<int> bad_rows;
  while (std::optional<Cells> cells = csv.next()) {
    std::array<double, 4> numbers = {};
    std::size_t count = 0;
    for (const Column& column : columns) {
      if (column.index >= cells->size()) continue;
      if (const auto number = number_in_cell((*cells)[column.index])) numbers.at(count++) = *number;
    }
    const auto [time, x, y, yaw] = numbers;
    if (count == numbers.size()) {
      table.add({time, x * columns[1].unit, y * columns[2].unit, yaw * columns[3].unit});
    } else if (count > 0) {  // Else it is blank, a note, or the header again.
      bad_rows.push_back(csv.row());
    }
  }
  if (bad_rows.empty()) return table;
  const std::string problem =
      "row " + std::to_string(bad_rows.front()) +
      " lacks a number for the time, x, y or yaw; rows like it: " + std::to_string(bad_rows.size());
  if (table.rows.size() < 2) throw InputError(problem);
  table.warnings.push_back(problem + ", and they are left out");
  return table;
}

}  // namespace

OdometryRows read_odometry_csv(const InputFile& file) {
  if (file.size_bytes() > kMaxFileBytes) throw InputError("it is larger than 256 MiB");
  const std::string bytes = file.peek(0, file.size_bytes());
  std::string_view text = bytes;
  if (text.substr(0, 64).find('\0') != std::string_view::npos)
    throw InputError("it is not UTF-8 text; in a spreadsheet, save it as CSV UTF-8");
  if (text.starts_with("\ufeff")) text.remove_prefix(3);

  for (const char separator : {',', ';', '\t', '|'}) {
    CsvReader csv(text, separator);
    for (std::optional<Cells> cells; csv.row() <= kMaxRowsAboveHeader && (cells = csv.next());) {
      if (const auto columns = find_columns(*cells)) return read_rows(csv, *columns);
    }
  }
  throw InputError("it has no header that names all four columns, as in time_ns,x_m,y_m,yaw_rad");
}

}  // namespace tagd
