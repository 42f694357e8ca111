// Package releases opens the release notes, or tells how this copy was installed.
package releases

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"git-discern/lib/git"
)

// ForVersion tells the page which release is running, so that it can show what is newer.
func ForVersion(page url.URL, version string) string {
	if page.RawQuery != "" {
		page.RawQuery += "&"
	}
	page.RawQuery += "version=" + url.QueryEscape(version)
	return page.String()
}

// patience is how long a launcher has to fail. One that still runs has become the browser.
const patience = 2 * time.Second

// Open hands a web address to the user's browser.
func Open(address string) error {
	program, err := launcher()
	if err != nil {
		return err
	}
	command := exec.Command(program, address)
	command.Env = git.Environ()
	// Without our terminal and streams, a browser neither draws over the desk nor keeps a caller waiting.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s: %w", program, err)
		}
	case <-time.After(patience):
	}
	return nil
}

func launcher() (string, error) {
	if chosen := os.Getenv("BROWSER"); chosen != "" {
		return chosen, nil
	}
	if runtime.GOOS == "darwin" {
		return "open", nil
	}
	for _, program := range []string{"xdg-open", "wslview"} {
		if _, err := exec.LookPath(program); err == nil {
			return program, nil
		}
	}
	return "", errors.New("BROWSER is not set, and xdg-open is not on PATH")
}
