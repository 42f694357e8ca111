package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestGetGivesWhatTheVerbsRead(t *testing.T) {
	const content = "[project]\nmain_branch = 'm'\n[gate]\ntimeout = 7\nstream_output = true\n" +
		"[capabilities]\ntest = ['a', 'b']\n[ratchets.size]\nmeasure = 's'\ndirection = 'up'\nlimit = 1\n" +
		"[checkpoints.map-focus]\n"
	for key, want := range map[string]Setting{
		"repository.trunk":                    {Value: "m", InFile: true},
		"jobs.test":                           {Value: "a && b", InFile: true},
		"jobs.test.run":                       {Value: "a && b", InFile: true},
		"standards.size.run":                  {Value: "s", InFile: true},
		"jobs.test.timeout":                   {Value: 7},
		"gate.fail_fast":                      {Value: true},
		"features.worktrees":                  {Value: true},
		"checkpoints.map-focus.paths":         {Value: mustParse(t, content).Checkpoints[0].Paths},
		"jobs.lint":                           {},
		"checkout.trunk_distance.warn_behind": {},
		"gate.stream_output":                  {InFile: true},
		"gate":                                {InFile: true, Keys: []string{"timeout", "stream_output"}},
		"gaet.timeout":                        {Nearest: "gate.timeout"},
		"project.fail_fast":                   {Nearest: "gate.fail_fast"},
		"jobs.test.input":                     {Nearest: "capabilities.test.inputs"},
	} {
		if got, err := Get(content, strings.Split(key, ".")...); !reflect.DeepEqual(got, want) || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", key, got, err, want)
		}
	}
}
