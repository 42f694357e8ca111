//go:build !(linux && (amd64 || arm64))

package scenarios

import (
	"errors"
	"os/exec"
)

func killAtRename(*exec.Cmd, string, int) (bool, error) { return false, errors.ErrUnsupported }
