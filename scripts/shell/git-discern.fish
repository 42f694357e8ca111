# This is read at start-up, since fish loads only its own completions for git.

function __git_discern_complete
    set -l words (commandline -opc)
    set -l verb (contains -i -- discern $words)
    set -l typed (commandline -ct)
    git $words[2..$verb] --complete $words[(math $verb + 1)..] "$typed" 2>/dev/null | string match -e \t
    or __fish_complete_path "$typed"
end

complete -c git -n __fish_use_subcommand -a discern -d 'Run many tasks at once, each in its own worktree'
complete -c git -n '__fish_seen_subcommand_from discern' -f -a '(__git_discern_complete)'

function discern-cd -d 'Go to the worktree of a task'
    set -l folder (git discern worktree path -- $argv | string collect)
    and cd $folder
end

complete -c discern-cd -f -a '(git discern --complete worktree path "" 2>/dev/null)'
