//go:build linux && (amd64 || arm64)

package scenarios

import (
	"errors"
	"io"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/creack/pty"
)

// killAtRename runs a program on a terminal at which the answer has been typed, and kills it as it
// begins its nth rename or unlink. It reports false if the program ends well before that.
func killAtRename(cmd *exec.Cmd, answer string, n int) (killed bool, _ error) {
	// Only the thread that started the program may trace it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	screen, err := pty.StartWithAttrs(cmd, nil, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ptrace: true})
	if err != nil {
		return false, err
	}
	defer screen.Close()
	defer func() { _ = cmd.Process.Release() }()
	_, _ = screen.WriteString(answer + "\n")
	go func() { _, _ = io.Copy(io.Discard, screen) }()

	const atSyscall = syscall.SIGTRAP | 0x80
	for pid := cmd.Process.Pid; ; {
		var status syscall.WaitStatus
		thread, err := syscall.Wait4(-pid, &status, syscall.WALL, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
			continue
		case err != nil:
			return false, err
		case thread == pid && status.Exited() && status.ExitStatus() != 0:
			return false, errors.New("the program failed")
		case thread == pid && !status.Stopped():
			return status.Signaled(), nil
		case !status.Stopped():
			continue
		}
		signal := 0
		switch status.StopSignal() {
		case atSyscall:
			if beginsRename(thread) {
				n--
			}
		case syscall.SIGTRAP, syscall.SIGSTOP:
			const options = syscall.PTRACE_O_TRACESYSGOOD | syscall.PTRACE_O_TRACECLONE
			_ = syscall.PtraceSetOptions(thread, options)
		default:
			signal = int(status.StopSignal())
		}
		if n == 0 {
			_ = syscall.Kill(-pid, syscall.SIGKILL)
			continue
		}
		_ = syscall.PtraceSyscall(thread, signal)
	}
}

func beginsRename(thread int) bool {
	const getSyscallInfo, entry = 0x420e, 1
	// The start of the kernel's struct ptrace_syscall_info.
	var info struct {
		op     uint8
		_      [23]byte
		number uint64
	}
	_, _, errno := syscall.Syscall6(syscall.SYS_PTRACE,
		getSyscallInfo, uintptr(thread), unsafe.Sizeof(info), uintptr(unsafe.Pointer(&info)), 0, 0)
	return errno == 0 && info.op == entry &&
		(info.number == syscall.SYS_RENAMEAT || info.number == syscall.SYS_UNLINKAT)
}
