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

# Prints a folder for git to work in. After a removal, the shell's own has been deleted or moved.
function __discern_cd_repository
    # Fish's own test has no -ef before version 4.
    if command test "$PWD" -ef .
        echo .
    else
        git -C / discern worktree home -- $PWD $dirprev[-1]
    end
end

function discern-cd -d 'Go to the worktree of a task that you name or pick, or with --new start one first'
    set -l folder (__discern_cd_repository | string collect)
    or return
    if test "$argv[1]" = --new
        set folder (git -C $folder discern worktree start --print-path $argv[2..] | string collect)
    else if test -z "$argv" -a "$folder" = .; and isatty stdin; and git discern desk --version >/dev/null 2>&1
        set folder (git discern desk --pick | string collect)
    else
        set folder (git -C $folder discern worktree path -- $argv | string collect)
    end
    or return
    if test -d $folder
        cd $folder
    else
        # It is help, or the plan of a dry run.
        printf '%s\n' $folder
    end
end

function __discern_cd_tasks
    set -l folder (__discern_cd_repository 2>/dev/null | string collect)
    and git -C $folder discern --complete worktree path "" 2>/dev/null
end

complete -c discern-cd -f -a '(__discern_cd_tasks)'
complete -c discern-cd -l new -x -d 'Start a task of this name'
