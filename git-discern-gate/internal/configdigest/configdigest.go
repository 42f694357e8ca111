// Package configdigest digests the parts of the config that stored records depend on.
//
// The structs here name each field that counts, so that a new key in package config changes no
// digest, and voids no Proof. The names and the order of their fields are part of the
// stored format. To cover a new key, add it last, tagged `json:",omitzero"`: a config that does not use
// the key then keeps its digest.
package configdigest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/trunk"
)

// Conditions digests what a verdict depends on, besides the commit. The config is
// among those things, since it need not be a part of that commit.
func Conditions(branch string, t trunk.Trunk, c *config.Config) string {
	return digest(branch, t.Name, t.Tips(),
		each(c.Jobs, jobOf), each(c.Scopes, scopeOf), each(c.Standards, standardOf), each(c.Checkpoints, checkpointOf))
}

// PassHolds reports whether a pass under the stored conditions is one under these. So is a pass that was
// asked more: one without the checkpoints' triggers, which the first release passed over.
func PassHolds(stored, branch string, t trunk.Trunk, c *config.Config) bool {
	untriggered := *c
	untriggered.Checkpoints = each(c.Checkpoints, func(checkpoint config.Checkpoint) config.Checkpoint {
		checkpoint.Trigger = config.Trigger{}
		return checkpoint
	})
	return stored == Conditions(branch, t, c) || stored == Conditions(branch, t, &untriggered)
}

// GateSettings encodes how the checks run, for a digest with a key.
func GateSettings(c *config.Config) string {
	settings := gate{Timeout: c.Gate.Timeout, FailFast: c.Gate.FailFast, ConcurrentTestRuns: c.Gate.ConcurrentTestRuns}
	return encode(settings, each(c.Jobs, jobOf), each(c.Scopes, scopeOf))
}

// SetupSettings encodes how a checkout is set up, for a digest with a key.
func SetupSettings(c *config.Config) string {
	return encode(worktreeOf(c.Worktree), c.Repository.Ensure)
}

func digest(values ...any) string {
	sum := sha256.Sum256([]byte(encode(values...)))
	return hex.EncodeToString(sum[:12])
}

func encode(values ...any) string {
	// Only a number that is not finite could fail here, and the config refuses those.
	encoded, _ := json.Marshal(values)
	return string(encoded)
}

// each converts a list. An empty one becomes nil, so that it has one encoding.
func each[From, To any](list []From, convert func(From) To) (converted []To) {
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}

type gate struct {
	Timeout            int
	FailFast           bool
	ConcurrentTestRuns int
}

type job struct {
	Name, Stage, Run string
	Timeout          int
}

func jobOf(j config.Job) job { return job{j.Name, j.Stage, j.Run, j.Timeout} }

type scope struct {
	Name          string
	Paths         []string
	Neutral       bool
	Gate, Preview string
	Timeout       int
}

func scopeOf(s config.Scope) scope {
	return scope{s.Name, s.Paths, s.Neutral, s.Gate, s.Preview, s.Timeout}
}

type standard struct {
	Name, Run, Metric, Direction string
	Limit, Margin                float64
	Timeout                      int
	Producer, Extract, Artifact  string  `json:",omitzero"`
	Per                          per     `json:",omitzero"`
	Scale                        float64 `json:",omitzero"`
}

type per struct {
	Metric, Unit string
	Pathspecs    []string
}

func standardOf(s config.Standard) standard {
	var divisor per
	if s.Per != nil {
		divisor = per{s.Per.Metric, s.Per.Unit, s.Per.Pathspecs}
	}
	return standard{
		s.Name, s.Run, s.Metric, s.Direction, s.Limit, s.Margin, s.Timeout,
		s.Producer, s.Extract, s.Artifact, divisor, s.Scale,
	}
}

type checkpoint struct {
	Name, Scope, Question, Mode string
	Paths                       []string
	QuestionFile                string  `json:",omitzero"`
	Trigger                     trigger `json:",omitzero"`
}

func checkpointOf(c config.Checkpoint) checkpoint {
	return checkpoint{c.Name, c.Scope, c.Question, c.Mode, c.Paths, c.QuestionFile, triggerOf(c.Trigger)}
}

type trigger struct {
	ExcludePaths, Kinds, AddsMatching, RemovesMatching, UnlessChanged []string
	IncludeGenerated, NewDirectory, SimilarNewFile, DeletionDominant  bool
	Binary                                                            *bool
	MinChangedFiles, MinChangedLines, MinCommits                      int
	When                                                              string
}

func triggerOf(t config.Trigger) trigger {
	return trigger{
		t.ExcludePaths, t.Kinds, t.AddsMatching, t.RemovesMatching, t.UnlessChanged,
		t.IncludeGenerated, t.NewDirectory, t.SimilarNewFile, t.DeletionDominant,
		t.Binary, t.MinChangedFiles, t.MinChangedLines, t.MinCommits, t.When,
	}
}

type worktree struct {
	Root                  string
	InheritEnv, EnvFiles  []string
	ExportPort            bool
	Caches, Steps, Ensure []string
	Resources             []resource
	Installs              []install  `json:",omitzero"`
	Env                   []variable `json:",omitzero"`
}

func worktreeOf(w config.Worktree) worktree {
	resources := each(w.Resources, resourceOf)
	return worktree{
		w.Root, w.InheritEnv, w.EnvFiles, w.ExportPort, w.Caches, w.Steps, w.Ensure, resources,
		each(w.Installs, installOf), each(w.Env, variableOf),
	}
}

type install struct {
	Name, Run       string
	Inputs, Outputs []string
}

func installOf(i config.Install) install { return install{i.Name, i.Run, i.Inputs, i.Outputs} }

type variable struct{ Name, Value string }

func variableOf(v identity.Variable) variable { return variable{v.Name, v.Value} }

type resource struct {
	Name, Create, Destroy, Ensure string
	Required, Prunable            bool
	Retries                       int
}

func resourceOf(r config.Resource) resource {
	return resource{r.Name, r.Create, r.Destroy, r.Ensure, r.Required, r.Prunable, r.Retries}
}
