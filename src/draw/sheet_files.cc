#include "draw/sheet_files.h"

#include <string_view>
#include <vector>

#include "base/text.h"

namespace tagd {
namespace {

constexpr double kPointsPerMm = 72 / 25.4;

std::string pair_text(double x, double y) { return length_text(x) + ' ' + length_text(y); }

std::string pdf_string(std::string_view text) {
  std::string escaped = "(";
  for (const char letter : text) {
    if (letter == '(' || letter == ')' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped + ')';
}

/// PDF's y points up.
std::string pdf_drawing(const Sheet& sheet) {
  const auto place = [&](Point at) { return pair_text(at.x, sheet.paper.height_mm - at.y); };
  const std::string scale = length_text(kPointsPerMm);
  std::string text = scale + " 0 0 " + scale + " 0 0 cm 0 g\n";
  for (const auto& [a, b, c, d] : sheet.ink) {
    text += place(a) + " m " + place(b) + " l " + place(c) + " l " + place(d) + " l h\n";
  }
  text += "f\n";
  for (const Label& label : sheet.labels) {
    text += "BT /F " + length_text(label.size_mm) + " Tf " + place(label.start) + " Td " +
            pdf_string(label.text) + " Tj ET\n";
  }
  return text;
}

/// Objects are numbered from 1, and the first is the catalogue.
std::string pdf_file(std::span<const std::string> objects) {
  constexpr std::size_t kOffsetDigits = 10;
  const std::string count = std::to_string(objects.size() + 1);
  std::string file = "%PDF-1.6\n";
  std::string index = "xref\n0 " + count + "\n0000000000 65535 f \n";
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::string offset = std::to_string(file.size());
    index.append(kOffsetDigits - offset.size(), '0').append(offset).append(" 00000 n \n");
    file += std::to_string(i + 1) + " 0 obj\n" + objects[i] + "\nendobj\n";
  }
  return file + index + "trailer\n<< /Size " + count + " /Root 1 0 R >>\nstartxref\n" +
         std::to_string(file.size()) + "\n%%EOF\n";
}

}  // namespace

std::string to_pdf(std::span<const Sheet> sheets) {
  std::vector<std::string> objects = {
      "<< /Type /Catalog /Pages 2 0 R /ViewerPreferences << /PrintScaling /None >> >>", "",
      "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"};
  const auto last_object = [&] { return std::to_string(objects.size()) + " 0 R "; };
  std::string pages;
  for (const Sheet& sheet : sheets) {
    const std::string drawing = pdf_drawing(sheet);
    objects.push_back("<< /Length " + std::to_string(drawing.size()) + " >>\nstream\n" + drawing +
                      "\nendstream");
    objects.push_back(
        "<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents " +
        last_object() + "/MediaBox [0 0 " +
        pair_text(sheet.paper.width_mm * kPointsPerMm, sheet.paper.height_mm * kPointsPerMm) +
        "] >>");
    pages += last_object();
  }
  objects[1] =
      "<< /Type /Pages /Count " + std::to_string(sheets.size()) + " /Kids [" + pages + "] >>";
  return pdf_file(objects);
}

std::string to_svg(const Sheet& sheet) {
  const auto place = [](Point at) { return pair_text(at.x, at.y); };
  const auto [width_mm, height_mm] = sheet.paper;
  std::string text = R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" + length_text(width_mm) +
                     R"(mm" height=")" + length_text(height_mm) + R"(mm" viewBox="0 0 )" +
                     pair_text(width_mm, height_mm) +
                     "\" font-family=\"Helvetica, Arial, sans-serif\">\n"
                     "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n<path d=\"\n";
  for (const auto& [a, b, c, d] : sheet.ink) {
    text += 'M' + place(a) + 'L' + place(b) + 'L' + place(c) + 'L' + place(d) + "Z\n";
  }
  text += "\"/>\n";
  for (const Label& label : sheet.labels) {
    text += "<text x=\"" + length_text(label.start.x) + "\" y=\"" + length_text(label.start.y) +
            "\" font-size=\"" + length_text(label.size_mm) + "\">" + xml_text(label.text) +
            "</text>\n";
  }
  return text + "</svg>\n";
}

}  // namespace tagd
