# The page's sources become the string literals of page_text.hpp. Its scripts share one scope.
set(page_styles theme.css layout.css verdict.css charts.css tables.css pipeline.css)
set(page_scripts elements.js wording.js statistics.js plot.js parameters.js verdict.js heat_map.js
  curves.js influence.js trials.js pipeline.js predictions.js main.js)

function(_foldwise_read_page variable)
  set(joined "")
  foreach(name IN LISTS ARGN)
    file(READ page/${name} text)
    string(APPEND joined "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

_foldwise_read_page(html page.html)
_foldwise_read_page(styles ${page_styles})
_foldwise_read_page(scripts ${page_scripts})
string(REPLACE "/* styles */" "${styles}" html "${html}")
string(REPLACE "/* scripts */" "${scripts}" html "${html}")
configure_file(page_text.hpp.in page_text.hpp @ONLY)

foldwise_engine(report SOURCES diagnostics.cpp page.cpp USES output)
target_include_directories(engine_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
