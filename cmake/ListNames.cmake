# Writes to NAMES what the engine looks components up by, from the manifests in the built PLUGIN, so
# that it need open only the plugins that a spec uses. Nothing is run, so cross builds work too.
set(pattern "\"name\": *\"[A-Za-z0-9_]+\"|default_for")
file(STRINGS ${PLUGIN} lines REGEX "${pattern}")
string(REGEX MATCHALL "${pattern}" found "${lines}")
list(JOIN found "\n" text)
file(WRITE ${NAMES} "${text}\n")
