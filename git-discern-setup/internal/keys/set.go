package keys

import (
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Open begins an edit of the checkout's own discern.toml, which need not exist yet.
func Open(p *project.Project) (adoption.Edit, error) {
	if path := p.Config.Path; path != "" && filepath.Dir(path) != p.Here.Path {
		// A new file here would hide all of that one's keys.
		return adoption.Edit{}, result.Errorf(result.PreconditionFailed,
			"this worktree has no %s of its own, and uses the main checkout's", config.FileName).
			Hint("Run it in the checkout that has one.", text.Command("cd", filepath.Dir(path)))
	}
	return adoption.Open(p.Here.Path, config.FileName)
}

// RequireReal refuses a value that would load, but that names something which the repository lacks.
func RequireReal(p *project.Project, key, typed string) error {
	if key != "repository.trunk" || p.Here.Branch == typed {
		return nil
	}
	refs, err := p.Git.Refs(git.Heads+typed, git.Remotes+"*/"+typed)
	if err == nil && len(refs) == 0 {
		return result.Errorf(result.InvalidValue, "there is no branch %q, here or on a remote", typed).
			Hint("See which there are.", "git branch --all")
	}
	return err
}

// Set returns the content with a key set to what the user typed, read as the type that the key has.
func Set(content, key, typed string) (string, error) {
	setting, err := find(content, key)
	if err != nil {
		return "", err
	}
	switch {
	case len(setting.Keys) > 0 && setting.Value == nil:
		return "", result.Errorf(result.InvalidValue, "%s is a table, with %s", key, text.List(setting.Keys, 12)).
			Hint("Set its keys one by one, as in "+key+"."+setting.Keys[0]+".", "")
	case !strings.Contains(key, "."):
		return "", result.Errorf(result.InvalidArguments, "%s is a section; name a key in it, after a dot", key)
	}
	values, err := readings(key, typed)
	for _, value := range values {
		var edited string
		if edited, err = setValue(content, key, value); err == nil {
			return edited, nil
		}
	}
	return "", err
}

// SetJob returns the content with a job's command set, and its stage if one is given. Its other keys stay.
func SetJob(content, name, command, stage string) (string, error) {
	key := "jobs." + name
	if name == "" || strings.Contains(name, ".") {
		return "", result.Errorf(result.InvalidArguments, "%q cannot be the name of a job", name)
	}
	if strings.TrimSpace(command) == "" {
		// In a script this is most often a variable that is not set.
		return "", result.Errorf(result.InvalidValue, "the command is empty, which would turn %s off", name).
			Hint("If that is what you mean:", state.SetupCommand("config", "set", key+".run", ""))
	}
	if slices.Contains(config.KnownJobs, name) {
		return setKnownJob(content, name, command, stage)
	}
	setting, err := find(content, key)
	switch {
	case err != nil:
		return "", err
	case !setting.InFile && stage == "":
		return "", lacksStage(name, command)
	case !setting.InFile:
		values, err := readings(key, command)
		if err != nil {
			return "", err
		}
		return setValue(content, key, "{ stage = "+Quote(stage)+", run = "+values[0]+" }")
	case stage != "":
		if content, err = Set(content, key+".stage", stage); err != nil {
			return "", err
		}
	}
	return Set(content, key+".run", command)
}

func setKnownJob(content, name, command, stage string) (string, error) {
	// The config knows the stage of such a job.
	alone, err := config.Parse(config.FileName, "jobs."+name+" = 'true'")
	if err != nil {
		return "", err
	}
	if its := alone.Jobs[0].Stage; stage != "" && stage != its {
		return "", result.Errorf(result.InvalidValue, "%s always runs in the %s stage", name, its).
			Hint("Leave --stage out, or give the job another name.",
				state.SetupCommand("config", "set-job", name, command))
	}
	return Set(content, "jobs."+name+".run", command)
}

func lacksStage(name, command string) error {
	failure := result.Errorf(result.InvalidArguments, "%s is none of %s, so it needs a --stage", name,
		strings.Join(config.KnownJobs, ", "))
	if near := text.Near(name, config.KnownJobs); near != "" {
		return failure.Hint("If you mean "+near+":", state.SetupCommand("config", "set-job", near, command))
	}
	return failure.Hint("The stages are fix, build, check and test. To run it beside the tests:",
		state.SetupCommand("config", "set-job", name, command, "--stage", "test"))
}

// setValue refuses an edit after which the file would not load, or would have a fault that it has not now.
func setValue(content, key, value string) (string, error) {
	before, err := config.Parse(config.FileName, content)
	if err != nil {
		return "", err
	}
	edited, err := config.Set(content, value, strings.Split(key, ".")...)
	if err != nil {
		return "", refuse(key, withoutPlaces(err))
	}
	after, err := config.Parse(config.FileName, edited)
	if err != nil {
		return "", err
	}
	known := slices.Concat(before.Unknown, before.Unenforced)
	for _, issue := range slices.Concat(after.Unknown, after.Unenforced) {
		isSame := func(other config.Issue) bool { return other.Key == issue.Key && other.Kind == issue.Kind }
		if issue.Key == key || !slices.ContainsFunc(known, isSame) {
			return "", refuse(key, []string{issue.Key + ": " + issue.Message})
		}
	}
	for _, ignored := range after.Ignored {
		if strings.HasPrefix(key+".", ignored+".") {
			return "", result.Errorf(slugUnknownKey, "%s = %s would have no effect", key, value).
				Hint(`Check the key's name, and that a list is written as ["a", "b"].`, "")
		}
	}
	return edited, nil
}

// withoutPlaces lists the faults of an error without their lines, which are those of a file that is never written.
func withoutPlaces(err error) (faults []string) {
	for fault := range strings.SplitSeq(err.Error(), "\n") {
		if place, rest, ok := strings.Cut(fault, ": "); ok && strings.HasPrefix(place, config.FileName) {
			fault = rest
		}
		faults = append(faults, fault)
	}
	return faults
}

func refuse(key string, faults []string) error {
	return result.Errorf(result.InvalidValue, "cannot set %s; %s stays as it is\n%s", key, config.FileName,
		strings.Join(faults, "\n")).
		Hint("See how each kind of value is written.",
			state.SetupCommand("config", "set", "-h"))
}
