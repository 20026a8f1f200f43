# bash completion for cpuload(1)
# shellcheck shell=bash

# Offers the lines that compgen gives for these arguments.
_cpuload_offer() {
	mapfile -t COMPREPLY < <(compgen "$@" -- "$cur")
}

_cpuload() {
	# shellcheck disable=SC2034 # _init_completion sets all five
	local cur prev words cword split i
	_init_completion -s || return

	for ((i = 1; i < COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[i]} == -- ]]; then
			_command_offset $((i + 1))
			return
		fi
	done

	case $prev in
	-p | --pid)
		local pids=(/proc/[0-9]*) earlier=${cur%"${cur##*,}"}
		cur=${cur##*,}
		_cpuload_offer -P "$earlier" -W "${pids[*]#/proc/}"
		;;
	--name)
		# Not through compgen -W, which would expand what a process calls itself.
		local file name
		for file in /proc/[0-9]*/comm; do
			{ read -r name <"$file"; } 2>/dev/null || continue
			[[ $name == "$cur"* && $name != *[^[:alnum:]_.:/-]* ]] && COMPREPLY+=("$name")
		done
		;;
	--cgroup)
		cur=${cur:-/sys/fs/cgroup/}
		_filedir -d
		;;
	--root) _filedir -d ;;
	-o | --output | --pidfile) _filedir ;;
	--format) _cpuload_offer -W 'table json csv prometheus' ;;
	-i | --interval | -n | --count | --top) ;;
	*)
		_cpuload_offer -W '--all --cgroup --count --explain --follow --format --full --help
			--interval --metrics --name --output --per-cpu --pid --pidfile --root
			--threads --top --tree --version'
		;;
	esac
} && complete -F _cpuload cpuload
