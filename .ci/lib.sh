# shellcheck shell=bash
# What the scripts in .ci share. Programs that they install go into .ci/cache.

ci=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=$ci/cache
mkdir -p "$cache"

# As releases are built.
export CGO_ENABLED=0
# -trimpath lets clones in different folders share the build cache. No debugger runs here, and go vet has its own step.
GOFLAGS="$(go env GOFLAGS) -trimpath -gcflags=all=-dwarf=false -vet=off"
export GOFLAGS GOGC=400

# skipped WHAT says that a check did not run, and why. .ci/run repeats it at the end.
skipped() {
	echo "SKIPPED: $1" | tee -a "${CI_SKIPPED:-/dev/null}"
}

# Each function below makes a program available. It returns 1 if this machine offers no way to install
# the program, so that the caller can skip. An installation that fails ends the script.

# from_go PACKAGE@VERSION
from_go() {
	local name=${1%@*}
	local folder=$cache/${name##*/}-${1#*@}
	[ -x "$folder/${name##*/}" ] || GOBIN=$folder go install "$1" || exit
	PATH=$folder:$PATH
}

# from_conda PACKAGE=VERSION
from_conda() {
	local folder=$cache/${1/=/-}
	if [ ! -d "$folder/bin" ]; then
		command -v micromamba >/dev/null || return 1
		micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$1" || exit
	fi
	PATH=$folder/bin:$PATH
}

# from_debian PACKAGE
from_debian() {
	local root=()
	[ "$(id -u)" = 0 ] || root=(sudo --non-interactive)
	"${root[@]}" apt-get --version >/dev/null 2>&1 || return 1
	"${root[@]}" apt-get update -qq || exit
	"${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1" >/dev/null || exit
}

# from_npm FOLDER installs Node 22, and the packages in the folder's lock file.
from_npm() {
	node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null || from_conda nodejs=22 || return 1
	if ! cmp -s "$1/package-lock.json" "$1/node_modules/.installed"; then
		npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel error || exit
		cp "$1/package-lock.json" "$1/node_modules/.installed"
	fi
}

# program [PATH] prints the full path of the clickup-cli to test: the one given, or one built from the checkout.
program() {
	[ $# -gt 0 ] || go build -C "$ci/.." -o "$cache/clickup-cli" ./cmd/clickup-cli || exit
	realpath "${1:-$cache/clickup-cli}"
}
