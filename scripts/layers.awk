# Holds C++ files to the order of includes in docs/architecture.md. Paths are from the repository's root.

BEGIN {
  # A folder of base/, protocol/ or shared/ may include only itself and those before it.
  count = split("base/core base/os base/text protocol/session protocol/channel protocol/recording " \
                "shared/include shared/geometry shared/rig shared/history shared/world shared/game shared/judge " \
                "shared/match shared/relevance shared/wire shared/formats shared/net shared/client shared/host shared/capi", folders, " ")
  for (i = 1; i <= count; ++i) rank[folders[i]] = i

  # What each top folder may include, besides itself.
  may["base"] = "^$"
  may["protocol"] = "^base/"
  may["shared"] = "^(base|protocol)/"
  may["games"] = "^(base|protocol|shared|tools/assets)/"
  may["server"] = "^(base|protocol|shared|games)/"
  may["tools"] = "^(base|protocol|shared|games)/"
  may["client-sim"] = "^(base|protocol|shared|games|tools/assets)/|^server/core/shard[.]hpp$"
}

function top(path) { sub(/\/.*/, "", path); return path }
function layer(path, parts) { split(path, parts, "/"); return parts[1] "/" parts[2] }
function refuse(why) { print FILENAME ":" FNR ": " why > "/dev/stderr"; failed = 1 }

FNR == 1 {
  own = layer(FILENAME)
  is_rules = own ~ /^shared\/(geometry|rig|history|world|game|judge|match|relevance)$/
  has_no_io = is_rules || own ~ /^(shared\/(net|client|host)|server\/core)$/
  if (top(FILENAME) ~ /^(base|protocol|shared)$/ && !(own in rank)) {
    refuse(own " has no place in the order of scripts/layers.awk")
  }
}

!(top(FILENAME) in may) { next }

has_no_io && /#include *[<"](asio|spdlog|flatbuffers|sys\/|unistd|fstream|iostream|thread|base\/os\/)|_clock::now/ {
  refuse(own " must know no socket, clock, file, logger or FlatBuffer")
}

/^#include "[^"]*\// {
  split($0, quoted, "\"")
  path = quoted[2]
  if (top(path) != top(FILENAME) && top(path) != "hantei" && path !~ may[top(FILENAME)]) {
    refuse(top(FILENAME) " may not include " path)
  } else if (own in rank && layer(path) in rank && rank[layer(path)] > rank[own]) {
    refuse(own " comes before " layer(path) ", and may not include it")
  } else if (is_rules && top(path) != "shared" && layer(path) != "base/core") {
    refuse(own " may take only plain values from base/core")
  } else if (own == "server/core" && top(path) == "server" && layer(path) != own) {
    refuse(own " may include no other folder of the server")
  }
}

END { exit failed }
