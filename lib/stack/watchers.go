package stack

import (
	"regexp"
	"sync"
)

// watcher is compiled on first use, since most verbs that link this package never need it.
var watcher = sync.OnceValue(func() *regexp.Regexp {
	const (
		start = `(?:^|[\s"'(/@])`
		end   = `(?:$|[\s"');&|])`
		// arguments stay within one command.
		arguments = `(?:[ \t]+[^\s;&|"']+)*?[ \t]+`
		// To others, -w means write, workers or workspace.
		knowsW = `(?:tsc|vue-tsc|tsgo|mocha|_mocha|ava|vitest|vite|rollup|webpack|babel|swc|sass|tailwindcss|postcss)`
	)
	return regexp.MustCompile(`(?m)` + start + `(?:` +
		`--(?:watch|watchAll|watch-all|looponfail)(?:=true)?` +
		`|` + knowsW + arguments + `-w` +
		`|(?:vitest[ \t]+(?:watch|dev)|(?:cargo|turbo)[ -]watch|cypress[ \t]+open)` +
		`|(?:nodemon|watchexec|ptw|pytest-watch|pytest-watcher|tsc-watch|onchange|entr|bacon)` +
		`)` + end)
})

// isWatcher reports a script that waits for changes, and so never ends.
func isWatcher(script string) bool {
	turnedOff := regexp.MustCompile(`--watch(All)?[ \t]+false\b|(?m)^\s*#.*$`)
	return watcher().MatchString(turnedOff.ReplaceAllString(script, ""))
}
