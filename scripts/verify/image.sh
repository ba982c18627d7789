#!/usr/bin/env bash
# Builds both images, and plays a match from one against the other. It needs root, but no engine or registry.
set -euo pipefail
cd "$(dirname "$0")/../.."
bin=build/release/bin
# shellcheck source=tests/system/e2e/common.sh
source tests/system/e2e/common.sh
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need image

work=$PWD/build/image
buildah=(buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs)
export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
mkdir -p "$work"
[[ -f $work/base.tar ]] || {
  mmdebstrap --quiet --variant=apt bookworm "$work/new.tar"
  mv "$work/new.tar" "$work/base.tar"
}
rm -rf "$work/storage" "$work/run"
base=$("${buildah[@]}" from scratch)
"${buildah[@]}" add --quiet "$base" "$work/base.tar" /
"${buildah[@]}" commit --quiet --rm "$base" base >/dev/null

for target in server tools; do
  "${buildah[@]}" bud --layers --pull-never --build-arg BASE=localhost/base --target "$target" --tag "$target" \
    --file docker/Dockerfile . >"$work/$target.log" 2>&1 || fail "$(tail -n 30 "$work/$target.log")"
  "${buildah[@]}" from --quiet --pull-never --name "$target" "localhost/$target" >/dev/null
done

mkdir "$scratch/secrets"
"$bin/hantei" key >"$scratch/secrets/key"
chmod -R a+rX "$scratch"
# inside CONTAINER COMMAND...: it shares this machine's network, so the server is kept to loopback.
inside() {
  "${buildah[@]}" run --volume "$scratch/secrets:/var/lib/hantei/secrets:ro" --env HANTEI_LISTEN=127.0.0.1:0 \
    --env HANTEI_ADMIN="${admin:-127.0.0.1:0}" --env HANTEI_KEY_FILE=/var/lib/hantei/secrets/key "$1" -- "${@:2}"
}

[[ $(inside server id -u) == 10001 ]] || fail "the server runs as another user"
inside server dpkg-query --show >"$scratch/packages"
if grep -E '^(gcc|g\+\+|cpp|clang)(-[0-9]+)?\s|assimp|draco|meshoptimizer' "$scratch/packages"; then fail "the image has too much"; fi
read -r -a health < <("${buildah[@]}" inspect --type image localhost/server |
  jq -r '.Docker.config.Healthcheck.Test[1:] | join(" ")')

files=$("${buildah[@]}" mount server)
touch "$scratch/before"
# shellcheck disable=SC2016 # The container's shell expands it.
inside server sh -c 'echo $$ && exec hantei-server' >"$scratch/said" 2>"$scratch/server.log" &
container=$!
for _ in {1..100}; do grep -q '^admin on' "$scratch/said" || sleep 0.2; done
address=$(sed -n 's/^listening on //p' "$scratch/said")
admin=$(sed -n 's/^admin on //p' "$scratch/said")
[[ -n $admin ]] || fail "the server did not start"
inside server "${health[@]}" || fail "the health check failed"

inside tools hantei-sim --server "$address" --key-file /var/lib/hantei/secrets/key --seconds 5 --rtt 60 --report - |
  jq --exit-status --compact-output 'select(.seen_hits_confirmed > 0 and .lost + .mispredicted == 0)
    | {attacks, seen_hits, seen_hits_confirmed, lost}' || fail "the match went wrong"
kill -TERM "$(head -n 1 "$scratch/said")"
wait "$container" || fail "SIGTERM made the server exit with $?"
if inside server "${health[@]}" 2>/dev/null; then fail "the health check passes with no server"; fi
[[ -z $(find "$files" -newer "$scratch/before" -user 10001) ]] || fail "the server wrote into its image"
echo "The server's image has $(du -sm "$files" | cut -f 1) MB"
rm -rf "$work/storage" "$work/run"
