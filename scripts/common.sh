# shellcheck shell=bash
# Shared by the scripts in this folder.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Programs that the tests unpack instead of installing.
tools=${CPULOAD_TOOLS:-$top/build/tools}

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

# private_apt SUITE FOLDER ARGUMENT...: apt-get on the machine's Debian mirror, with all of its
# state in FOLDER and as if nothing were installed. It changes nothing on the machine.
private_apt() {
	local suite=$1 state=$2 mirror
	shift 2
	if [[ ! -e $state/sources.list ]]; then
		# shellcheck disable=SC2016 # apt expands it
		mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
		[[ $mirror ]] || die "apt knows no Debian mirror (has apt-get update run?)"
		mkdir -p "$state"/{lists/partial,archives/partial,none}
		echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
			>"$state/sources.list"
	fi
	apt-get -qq -o Acquire::Retries=3 -o Acquire::Languages=none -o Debug::NoLocking=1 \
		-o APT::Sandbox::User="$(id -un)" \
		-o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts="$state/none" \
		-o Dir::State::lists="$state/lists" -o Dir::State::status=/dev/null \
		-o Dir::State::extended_states="$state/extended_states" -o Dir::Cache="$state" \
		"$@" >&2
}
