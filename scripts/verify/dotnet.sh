#!/usr/bin/env bash
# The C# binding's tests and the quick start on an installed copy, under .NET.
# Without `dotnet` on the PATH, it needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

build=$PWD/build/release
work=$PWD/build/dotnet
if ! command -v dotnet >/dev/null; then
  from_conda_forge "$work/sdk" dotnet-sdk
  export DOTNET_ROOT=$work/sdk/lib/dotnet PATH=$work/sdk/lib/dotnet:$PATH
fi
# No telemetry, no need of ICU, and no build server that outlives the check.
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 NuGetAudit=false \
  DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 MSBUILDDISABLENODEREUSE=1 \
  UseSharedCompilation=false
echo ".NET SDK $(dotnet --version)"
cmake --build "$build" --target hantei_parts_game hantei_static >/dev/null

for tests in BindingTests ComponentTests; do
  dotnet build tests/bindings/Tests.csproj --verbosity quiet --artifacts-path "$work/$tests" --output "$work/$tests/out" \
    "-property:StartupObject=$tests"
done
export LD_LIBRARY_PATH=$build/lib
dotnet "$work/BindingTests/out/Tests.dll" "$build/share/hantei/arena.hgame" "$build/tests/parts.hgame"
tests/system/examples/with_server.sh "$build" dev dotnet "$work/ComponentTests/out/Tests.dll"
timeout 600 tests/system/examples/quick_start.sh "$build" "C# and .NET"
