#include "tools/viewer/export/template.hpp"

std::string_view hantei::viewer::page_template() {
    return {};
}
