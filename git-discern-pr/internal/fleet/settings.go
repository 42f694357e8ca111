package fleet

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-discern/git-discern-pr/internal/forge"
	"git-discern/lib/git"
	"git-discern/lib/result"
)

// readSettings keeps the first URL of a remote and the last value of any other key, as git does.
func readSettings(client git.Client) (map[string]string, error) {
	const keys = `^(remote\..*\.(url|pushurl)|branch\..*\.merge|push\.default|discern\.forge)$`
	output, err := client.Read("config", "-z", "--get-regexp", keys)
	if err != nil && !git.AnsweredNo(err) {
		return nil, err
	}
	settings := map[string]string{}
	for _, record := range git.Records(output) {
		if key, value, _ := strings.Cut(record, "\n"); settings[key] == "" || !strings.HasPrefix(key, "remote.") {
			settings[key] = value
		}
	}
	kind := forge.Kind(strings.ToLower(settings["discern.forge"]))
	if !slices.Contains([]forge.Kind{"", forge.GitHub, forge.GitLab, forge.None}, kind) {
		return nil, result.Errorf(result.InvalidValue, "git's setting discern.forge cannot be %q", kind).
			Hint("Make it github, gitlab or none. This shows where it is set:",
				"git config --show-origin discern.forge")
	}
	return settings, nil
}

// PushesToUpstream reports whether a plain `git push` would go to a tracked branch of another name.
func (f *Fleet) PushesToUpstream() bool {
	return slices.Contains([]string{"upstream", "tracking"}, f.settings["push.default"])
}

// Address is the repository that a remote is fetched from. It is false for a folder on this machine.
func (f *Fleet) Address(ctx context.Context, remote string) (forge.Address, bool) {
	return f.addressOf(ctx, cmp.Or(f.settings["remote."+remote+".url"], remote))
}

// PushAddress is the repository that a push to the remote goes to.
func (f *Fleet) PushAddress(ctx context.Context, remote string) (forge.Address, bool) {
	if pushURL := f.settings["remote."+remote+".pushurl"]; pushURL != "" {
		return f.addressOf(ctx, pushURL)
	}
	return f.Address(ctx, remote)
}

// addressOf prefers the URL as it is written, since insteadOf may send git to a mirror. But it may
// also expand a shorthand such as gh:owner/name.
func (f *Fleet) addressOf(ctx context.Context, url string) (forge.Address, bool) {
	written, isRemote := forge.ParseAddress(url)
	if isRemote {
		written = written.Resolved(ctx)
	}
	if isRemote && forge.KindOf(written.Host) != forge.None {
		return written, true
	}
	expandedURL, _ := git.Line(f.Project.Git.Read("ls-remote", "--get-url", "--end-of-options", url))
	if expanded, ok := forge.ParseAddress(expandedURL); ok && expandedURL != url {
		return expanded.Resolved(ctx), true
	}
	return written, isRemote
}

// Forge is nil if there is no tool through which to ask the remote's host.
func (f *Fleet) Forge(ctx context.Context, remote string) forge.Forge {
	address, ok := f.Address(ctx, remote)
	if !ok {
		return nil
	}
	kind := cmp.Or(forge.Kind(strings.ToLower(f.settings["discern.forge"])), forge.KindOf(address.Host))
	return forge.New(kind, address, f.Project.Home())
}

// Track makes a ref of a remote the upstream of a local branch.
func (f *Fleet) Track(branch, remote, ref string) error {
	// The ref goes first: a kill between the two then leaves no remote with the trunk's old ref.
	for _, setting := range [][2]string{{"merge", ref}, {"remote", remote}} {
		key := "branch." + branch + "." + setting[0]
		if _, err := f.Project.Git.Write("config", "--replace-all", "--", key, setting[1]); err != nil {
			return err
		}
		f.settings[key] = setting[1]
	}
	return nil
}
