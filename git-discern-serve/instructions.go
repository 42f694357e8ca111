package main

import (
	"context"
	"fmt"
	"time"

	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const loop = `git discern runs many tasks at once in one repository, each in a worktree of its own.

1. discern_status says where things stand, and what to do next.
2. discern_start makes a worktree for a new task. Work only there: another task's worktree is never free to take.
3. discern_prepare and discern_test check work in progress. discern_update brings in the trunk.
   discern_dev serves the app, discern_diff shows the task's change, and discern_await waits for another task.
4. Commit, and then discern_done runs the gate and records Proof.
5. discern_accept lands the task if the owner has consented. If it answers awaiting_consent, ask the owner.

Advice comes as shell commands: for "git discern done --met ID", call discern_done with met. A command with no tool is the shell's, or the owner's.

Pass your worktree's absolute path as path in every call. Without it, a call may go to another checkout, or be refused.`

func instructions(ctx context.Context, r *repository) string {
	return loop + "\n\n" + text.Printable(standing(ctx, r))
}

// standing is the server's own question, so it is not logged as the client's.
func standing(ctx context.Context, r *repository) string {
	where, err := r.find("")
	if err != nil {
		return "No checkout is served, so every call needs a path. " + err.Error()
	}
	// The client is waiting to connect.
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	query := verb.Sibling{Verb: trunkTool.verb, Args: []string{trunkTool.command}, Dir: where.dir, For: &verb.Caller{}}
	answer, err := query.Run(ctx)
	if err != nil {
		answer = verb.Refusal(trunkTool.name, err)
	}
	message, data := answer.Get("message").Str, answer.Get("data")
	if !answer.Get("ok").Bool() {
		return fmt.Sprintf("The served checkout is %s. Its standing against the trunk is unknown: %s.", where.dir,
			message)
	}
	sentence := fmt.Sprintf("The served checkout is %s. "+
		"When the server started, its standing against the trunk was %s: %s.",
		where.dir, data.Get("standing").Str, message)
	if remedy := data.Get("remedy"); remedy.Exists() {
		sentence += " To catch up: " + remedy.Str
	}
	return sentence
}
