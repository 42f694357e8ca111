# shellcheck shell=bash
# For bash and zsh: source this, and discern-cd TASK goes to a task's worktree.
# Without a TASK it lets you pick one. discern-cd --new NAME starts the task first, and takes
# the options of git discern start.

discern-cd () {
	local folder
	folder=$(__discern_cd_repository) || return
	if test "${1-}" = --new
	then
		shift
		folder=$(git -C "$folder" discern worktree start --print-path "$@")
	elif test $# = 0 && test "$folder" = . && test -t 0 && git discern desk --version >/dev/null 2>&1
	then
		folder=$(git discern desk --pick)
	else
		folder=$(git -C "$folder" discern worktree path -- "$@")
	fi || return
	if test -d "$folder"
	then
		cd -- "$folder" || return
	else
		# It is help, or the plan of a dry run.
		printf '%s\n' "$folder"
	fi
}

# Prints a folder for git to work in. After a removal, the shell's own has been deleted or moved.
__discern_cd_repository () {
	if test "$PWD" -ef .
	then
		echo .
	else
		git -C / discern worktree home -- "$PWD" "${OLDPWD-}"
	fi
}

__discern_cd_tasks () {
	git -C "$(__discern_cd_repository 2>/dev/null)" discern --complete worktree path "$1" 2>/dev/null | cut -f 1
}

# shellcheck disable=SC2046,SC2207 # an id is one word
if test -z "${ZSH_VERSION-}"
then
	_discern_cd () { COMPREPLY=($(__discern_cd_tasks "$2")); }
	complete -F _discern_cd discern-cd
elif command -v compdef >/dev/null
then
	_discern_cd () { compadd -- $(__discern_cd_tasks ''); }
	compdef _discern_cd discern-cd
fi
