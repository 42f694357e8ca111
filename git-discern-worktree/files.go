package main

import (
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/inventory"
)

func exists(path string) bool { return files.Exists(path) }

func readIfThere(path string) (string, error) { return files.ReadIfThere(path) }

func isFolder(path string) bool { return files.IsFolder(path) }

func isPopulated(submodule string) bool { return inventory.IsPopulated(submodule) }
