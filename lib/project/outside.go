package project

import (
	"os"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Repo runs git outside every checkout, any of which may be about to go.
func (p *Project) Repo() git.Client { return git.Client{Dir: p.CommonDir, GitDir: p.CommonDir} }

// StepOut moves this process, and Git, to a folder that stays when Here is removed.
func (p *Project) StepOut() {
	p.Git = p.Repo()
	_ = os.Chdir(p.CommonDir)
}

// Stranded has a hint for the user's shell if Here has gone.
func (p *Project) Stranded() []result.Hint {
	if _, err := os.Lstat(p.Here.Path); err == nil || p.Here.Path == "" {
		return nil
	}
	return []result.Hint{{ID: "leave-worktree", Text: "The folder that you stand in is gone.",
		Command: text.Command("cd", p.Home())}}
}

// Home is a folder that outlasts every task.
func (p *Project) Home() string {
	if main, _ := p.Main(); main != nil && main.Linked() {
		return main.Path
	}
	return p.CommonDir
}
