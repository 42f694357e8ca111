package configdigest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"reflect"
	"slices"
	"strings"
	"testing"

	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

const sample = `
[gate]
timeout = 90
[repository]
ensure = ["echo <a> & b"]
[worktree]
inherit_env = ["KEY"]
[worktree.resources.db]
create = "true"
destroy = "true"
[jobs]
format = "true"
build = "true"
lint = "test ! -e red"
test = { run = "true", timeout = 5 }
[scopes.web]
paths = ["web/**"]
gate = "true"
preview = "serve"
[scopes.docs]
paths = ["docs/"]
neutral = true
[standards.size]
run = "echo DISCERN_METRIC bytes 5"
metric = "bytes"
direction = "down"
limit = 10.5
margin = 1
[checkpoints.look]
scope = "web"
question = "Does it fit a phone?"
[checkpoints.any]
mode = "advise"
question = "Is it needed?"
`

// The first release stored these values for the sample. If one changes, stored Proofs and answers stop holding.
func TestDigestsAreThoseOfTheFirstRelease(t *testing.T) {
	c, err := config.Parse("", sample)
	if err != nil {
		t.Fatal(err)
	}
	main := trunk.Trunk{Name: "main", Local: git.Ref{ID: "29dc0b0f41b5167c895a560c6964736a315acf2f"}}
	look := config.Checkpoint{Question: "Does it fit a phone?", Paths: []string{"web/**"}}
	page := git.Entry{Mode: "100644", ID: "78981922613b2afb6025042ff6bd878ac1994e85"}
	own := trunk.Change{Files: []git.TreeChange{{Path: "web/page", New: page}}}
	asked, _ := checks.Ask(look, checks.NewChange(checks.Source{Own: own}))
	keyed := func(domain, encoded string) string {
		mac := hmac.New(sha256.New, []byte(strings.Repeat("0", 32)))
		mac.Write([]byte(domain + "\x00" + encoded))
		return hex.EncodeToString(mac.Sum(nil)[:16])
	}
	for name, digest := range map[string]struct{ got, want string }{
		"conditions":     {Conditions("agent/t", main, c), "258d506154d38b4b175ed15a"},
		"question":       {asked.Definition, "bf860c30cb3e74214b0e0aac"},
		"files":          {asked.Subject, "5e0c1f2aca06c9cb1baed8dc"},
		"gate settings":  {keyed("config", GateSettings(c)), "aeab1ca31372137f737a78a7957df505"},
		"setup settings": {keyed("setup", SetupSettings(c)), "468c46d9f003bca8b82090ced8f3a687"},
	} {
		if digest.got != digest.want {
			t.Errorf("%s: got %s, want %s", name, digest.got, digest.want)
		}
	}
}

// The first release passed over a checkpoint's triggers, so it stored the sample's digest for this config too.
func TestPassOfTheFirstReleaseHoldsWithTriggers(t *testing.T) {
	const released = "258d506154d38b4b175ed15a"
	main := trunk.Trunk{Name: "main", Local: git.Ref{ID: "29dc0b0f41b5167c895a560c6964736a315acf2f"}}
	narrow, _ := config.Parse("", sample+"min_commits = 3\nwhen = 'x'\nteach = 'y'\n")
	wide, _ := config.Parse("", sample)
	if !PassHolds(released, "agent/t", main, narrow) {
		t.Error("the released pass does not hold")
	}
	if PassHolds(Conditions("agent/t", main, narrow), "agent/t", main, wide) {
		t.Error("a pass holds after its checkpoint was widened")
	}
}

// A new key of a check changes no digest by itself. If it can change a verdict, it must be
// covered, or a Proof would outlast an edit to it. This test asks for that decision.
func TestEveryKeyOfACheckIsCoveredOrExempt(t *testing.T) {
	// These change no verdict, or follow from other keys.
	exempt := []string{
		"Scope.Previewable", "Checkpoint.Teach", "Checkpoint.Reference",
		"Checkpoint.GeneratedPaths", "Standard.Produced",
	}
	for declared, covered := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[config.Job]():        reflect.TypeFor[job](),
		reflect.TypeFor[config.Scope]():      reflect.TypeFor[scope](),
		reflect.TypeFor[config.Standard]():   reflect.TypeFor[standard](),
		reflect.TypeFor[config.Checkpoint](): reflect.TypeFor[checkpoint](),
		reflect.TypeFor[config.Trigger]():    reflect.TypeFor[trigger](),
		reflect.TypeFor[config.Per]():        reflect.TypeFor[per](),
	} {
		for field := range declared.Fields() {
			name := declared.Name() + "." + field.Name
			if _, isCovered := covered.FieldByName(field.Name); !isCovered && !slices.Contains(exempt, name) {
				t.Errorf("cover config.%s as the package comment says, or list it as exempt", name)
			}
		}
	}
}
