#!/usr/bin/env bash
# Prints the path of a Godot 4 editor: $GODOT, else the one on the PATH, else Debian unstable's, which it unpacks
# into build/godot with the libraries that it needs. Nothing is installed on the system.
set -euo pipefail
home=$(realpath -m "$(dirname "$0")/../build/godot")

if [[ -n ${GODOT:-} ]]; then
  command -v "$GODOT" || { echo "GODOT is '$GODOT', which is not a program" >&2 && exit 1; }
  exit 0
fi
command -v godot && exit 0
[[ ! -x $home/godot ]] || { echo "$home/godot" && exit 0; }

give_up() {
  echo "$1. Install Godot 4.6 or later from godotengine.org, and put it on the PATH as 'godot' or name it in \$GODOT." >&2
  exit 1
}

command -v apt-get >/dev/null || give_up "There is no godot, and no apt to fetch it with"
# shellcheck disable=SC2016  # apt expands it.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
[[ -n $mirror ]] || give_up "There is no godot, and apt lists no Debian mirror (has 'apt-get update' been run?)"

echo "Fetching Godot from Debian unstable into $home (about 155 MB)" >&2
rm -rf "$home"
mkdir -p "$home"/apt/{lists/partial,cache/archives/partial} "$home/root"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$home/apt/sources.list"
touch "$home/apt/status"
apt=(apt-get -qq -o "Dir::Etc::sourcelist=$home/apt/sources.list" -o Dir::Etc::sourceparts=-
  -o "Dir::State::lists=$home/apt/lists" -o "Dir::State::status=$home/apt/status" -o "Dir::Cache=$home/apt/cache"
  -o Debug::NoLocking=1 -o Acquire::Languages=none)
{ "${apt[@]}" update && "${apt[@]}" install -y -d --no-install-recommends godot; } >&2 ||
  give_up "apt could not fetch godot from $mirror"
for package in "$home"/apt/cache/archives/*.deb; do dpkg -x "$package" "$home/root"; done
rm -rf "$home/apt"

# Godot needs a newer glibc than the system's, so it starts through the loader that came with it.
loader=$(cd "$home/root" && echo usr/lib/*-linux-gnu/ld-linux*.so.?)
cat >"$home/godot" <<TEXT
#!/bin/sh
root=\$(dirname "\$(readlink -f "\$0")")/root
libraries=\$root/$(dirname "$loader")
exec "\$root/$loader" --library-path "\$libraries:\$libraries/pulseaudio" "\$root/usr/bin/godot" "\$@"
TEXT
chmod +x "$home/godot"
echo "$home/godot"
