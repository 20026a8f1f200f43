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

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Prints the packages of these sections of packages.txt that are not installed.
missing_packages() {
	local section package
	command -v dpkg-query >/dev/null || {
		say "this is not Debian: assuming that what scripts/packages.txt lists is installed"
		return
	}
	for section; do
		sed -n "/^\[$section\]/,/^\[/{/^[a-z0-9]/p}" "$top/scripts/packages.txt"
	done | while read -r package _; do
		[[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ ^installed ]] ||
			echo "$package"
	done
}

# Another source that is out of reach is no reason to stop: the next step fails if it matters.
update_package_lists() {
	[[ ${lists_are_fresh-} ]] || as_root apt-get -qq update >&2 || true
	lists_are_fresh=1
}

# install_packages SECTION...
install_packages() {
	local missing
	mapfile -t missing < <(missing_packages "$@")
	((${#missing[@]})) || return 0
	say "installing with apt-get: ${missing[*]}"
	update_package_lists
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
		-o Acquire::Retries=3 install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Installing these would start their services, so put only their programs on PATH.
unpack_services() {
	local package folder
	for package in $(missing_packages services); do
		folder=$tools/$package
		if [[ ! -d $folder/root ]]; then
			say "unpacking $package into $folder"
			update_package_lists
			rm -rf "$folder"
			mkdir -p "$folder"
			(cd "$folder" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$package" &&
				dpkg-deb -x ./*.deb partial && mv partial root)
		fi
		PATH=$PATH:$folder/root/usr/bin
	done
}

# configure_in FOLDER OPTION...: after the first time, make keeps the folder up to date.
configure_in() {
	local folder=$1 output
	shift
	if [[ ! -x $top/configure ]]; then
		# It names each file that it adds.
		output=$(autoreconf --install "$top" 2>&1) || die "autoreconf failed: $output"
	fi
	# Debian's, which sees Debian's modules, rather than one that comes earlier on PATH.
	[[ ! -x /usr/bin/python3 ]] || export PYTHON=/usr/bin/python3
	mkdir -p "$folder"
	[[ -e $folder/Makefile ]] || (cd "$folder" && "$top/configure" --quiet "$@" >&2)
}

make_in() {
	make --silent --no-print-directory V=1 LIBTOOLFLAGS=--silent --jobs="$(nproc)" -C "$@"
}
