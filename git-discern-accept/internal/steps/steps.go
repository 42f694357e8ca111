// Package steps names the part of a verb's call that the other packages need.
package steps

import (
	"context"

	"github.com/tidwall/gjson"

	"git-discern/lib/verb"
)

// Runner carries out steps and other verbs, and tells the user of them.
type Runner interface {
	Execute(ctx context.Context, actions []verb.Action) error
	Spawn(ctx context.Context, dir, verb string, args ...string) (gjson.Result, error)
	Progress(message string)
	Warn(message string)
}
