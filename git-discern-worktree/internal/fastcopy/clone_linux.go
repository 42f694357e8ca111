package fastcopy

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Linux clones one file at a time, on Btrfs, XFS, ZFS and bcachefs.

func cloneTree(_, _ string) error { return errors.ErrUnsupported }

func cloneFile(from, to *os.File) error { return unix.IoctlFileClone(int(to.Fd()), int(from.Fd())) }
