# shellcheck shell=bash
# For bash and zsh: source this, and discern-cd TASK goes to a task's worktree.

discern-cd () {
	local folder
	folder=$(git discern worktree path -- "$@") && cd -- "$folder" || return
}

__discern_cd_tasks () {
	git discern --complete worktree path "$1" 2>/dev/null | cut -f 1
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
