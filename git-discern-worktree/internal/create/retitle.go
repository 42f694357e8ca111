package create

import (
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// RetitleStep gives a task a title that naming.Title has checked. It also returns the metadata that it will write.
func RetitleStep(checkout project.Checkout, title string) (plan.Step, task.Metadata, error) {
	metadata, err := task.ReadMetadata(checkout)
	metadata.Title = title
	step := plan.Step{Kind: "task-metadata", Label: "title", Note: title, Effect: writeMetadata{checkout, metadata}}
	return step, metadata, err
}
