# Adds the licences of the wheel's libraries to its metadata. pyproject.toml includes this file.

# The notices of the libraries that are copied or compiled in, and the licences that those refer to,
# as Debian gives them for the versions at hand. zlib stays the system's, and the licences of Boost
# and libstdc++ require no notice in object code.
function(_foldwise_bundle_licences)
  file(STRINGS ${PROJECT_SOURCE_DIR}/cmake/debian-packages.txt packages REGEX "-dev$")
  list(REMOVE_ITEM packages libboost-dev zlib1g-dev)
  set(directory ${SKBUILD_METADATA_DIR}/licenses)
  foreach(package IN LISTS packages)
    set(notice /usr/share/doc/${package}/copyright)
    string(REGEX REPLACE "-dev$" "" name ${package})
    if(NOT EXISTS ${notice})
      message(WARNING "There is no ${notice}. Add ${name}'s licence before you pass this wheel on.")
      continue()
    endif()
    install(FILES ${notice} DESTINATION ${directory} RENAME ${name}.txt)
    file(READ ${notice} text)
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]+[0-9]" licences "${text}")
    install(FILES ${licences} DESTINATION ${directory}/common-licenses)
  endforeach()
endfunction()

cmake_language(DEFER CALL _foldwise_bundle_licences)
