package forge

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Address is a repository on a host.
type Address struct {
	// Host has no port, since that of ssh says nothing of the web's.
	Host string
	// Path is such as owner/name or group/subgroup/name.
	Path string
	// Port is that of an http or https URL, if it has one.
	Port string

	overSSH bool
}

// ParseAddress reads a remote's URL. It is false for a folder on this machine. Any password is left behind.
func ParseAddress(remoteURL string) (Address, bool) {
	if !strings.Contains(remoteURL, "://") {
		host, path, found := strings.Cut(remoteURL, ":")
		if !found || strings.Contains(host, "/") {
			return Address{}, false
		}
		remoteURL = "ssh://" + host + "/" + path
	}
	parsed, err := url.Parse(remoteURL)
	if err != nil || parsed.Hostname() == "" || strings.HasPrefix(parsed.Hostname(), "-") {
		return Address{}, false
	}
	address := Address{
		Host:    strings.ToLower(parsed.Hostname()),
		Path:    strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git"),
		overSSH: strings.Contains(parsed.Scheme, "ssh"),
	}
	if strings.HasPrefix(parsed.Scheme, "http") {
		address.Port = parsed.Port()
	}
	return address, address.Path != ""
}

// Resolved has the host under which the forge's tool knows it: not an alias of ssh's config,
// nor the name of the forge's second ssh port. `ssh -G` connects to nothing.
func (a Address) Resolved(ctx context.Context) Address {
	if a.overSSH && a.Host != "github.com" && a.Host != "gitlab.com" {
		settings, _ := exec.CommandContext(ctx, "ssh", "-G", a.Host).Output()
		for line := range strings.Lines(string(settings)) {
			// A name that tells the forge is kept where ssh is sent to a tunnel or a bare address.
			host, found := strings.CutPrefix(strings.TrimSpace(line), "hostname ")
			if found && (KindOf(host) != None || KindOf(a.Host) == None) {
				a.Host = strings.ToLower(host)
			}
		}
	}
	aliases := map[string]string{
		"ssh.github.com": "github.com", "www.github.com": "github.com", "altssh.gitlab.com": "gitlab.com",
	}
	a.Host = cmp.Or(aliases[a.Host], a.Host)
	return a
}

// Same reports whether two addresses name one repository. Forges ignore case.
func (a Address) Same(other Address) bool {
	return a.Host == other.Host && strings.EqualFold(a.Path, other.Path)
}

// Kind is the software that a forge runs.
type Kind string

// The kinds. None is any forge that we speak to through git alone, such as Gitea.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
	None   Kind = "none"
)

// KindOf guesses from a host's name, and from the hosts that the environment gives gh and glab.
func KindOf(host string) Kind {
	isNamedBy := func(variable string) bool {
		value := os.Getenv(variable)
		if !strings.Contains(value, "://") {
			value = "https://" + value
		}
		parsed, err := url.Parse(value)
		return err == nil && strings.EqualFold(parsed.Hostname(), host)
	}
	labels := strings.Split(host, ".")
	switch {
	case slices.Contains(labels, "github"), strings.HasSuffix(host, ".ghe.com"), isNamedBy("GH_HOST"):
		return GitHub
	case slices.Contains(labels, "gitlab"), isNamedBy("GITLAB_HOST"):
		return GitLab
	}
	return None
}
