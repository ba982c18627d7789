# Holds C++ files to the order of includes in docs/architecture.md. Paths are from the repository's root.

BEGIN {
  count = split("include geometry rig history world game judge match wire link client capi", folders, " ")
  for (i = 1; i <= count; ++i) rank["shared/" folders[i]] = i
  last_pure = rank["shared/match"]

  # What each top folder may include, besides itself.
  may["protocol"] = "^$"
  may["shared"] = "^protocol/"
  may["games"] = "^(protocol|shared|tools/assets)/"
  may["server"] = "^(protocol|shared|games)/"
  may["tools"] = "^(protocol|shared|games)/"
  may["client-sim"] = "^(protocol|shared|games|tools/assets)/|^server/shard[.]hpp$"
}

function top(path) { sub(/\/.*/, "", path); return path }
function layer(path, parts) { split(path, parts, "/"); return parts[1] "/" parts[2] }
function refuse(why) { print FILENAME ":" FNR ": " why > "/dev/stderr"; failed = 1 }

FNR == 1 {
  own = layer(FILENAME)
  is_pure = own in rank && rank[own] <= last_pure
  if (top(FILENAME) == "shared" && !(own in rank)) refuse(own " has no place in the order of scripts/layers.awk")
}

!(top(FILENAME) in may) { next }

is_pure && /#include *[<"](asio|spdlog|flatbuffers|sys\/|unistd|fstream|iostream|thread)|_clock::now/ {
  refuse(own " must know no socket, clock, file, logger or wire format")
}

/^#include "[^"]*\// {
  split($0, quoted, "\"")
  path = quoted[2]
  if (top(path) != top(FILENAME) && top(path) != "hantei" && path !~ may[top(FILENAME)]) {
    refuse(top(FILENAME) " may not include " path)
  } else if (own in rank && layer(path) in rank && rank[layer(path)] > rank[own]) {
    refuse(own " comes before " layer(path) ", and may not include it")
  } else if (is_pure && top(path) == "protocol" && layer(path) != "protocol/base") {
    refuse(own " may take only plain values from protocol/base")
  }
}

END { exit failed }
