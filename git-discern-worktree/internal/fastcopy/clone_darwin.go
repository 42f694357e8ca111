package fastcopy

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// APFS clones a whole tree in one call, which makes all of it or nothing.

func cloneTree(from, to string) error { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) }

func cloneFile(_, _ *os.File) error { return errors.ErrUnsupported }
