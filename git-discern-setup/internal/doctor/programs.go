package doctor

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	harmlessBuiltins      = strings.Fields(": echo printf true false set umask pwd wait trap")
	unforeseeableBuiltins = strings.Fields(`. source pushd test [ command type which hash exit return exec alias
		unset read shift ulimit builtin`)
)

// programsOf lists the programs that a script cannot do without, with paths from the folder that it starts
// in. It stops at the first sign that the rest may not run, or may find its programs elsewhere.
func programsOf(script string) ([]string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	var w scriptWalk
	w.statements(file.Stmts)
	return w.programs, nil
}

// scriptWalk follows a script. Its methods report whether what comes next can still be foreseen.
type scriptWalk struct {
	programs []string
	// dir is where cd has led.
	dir string
}

func (w *scriptWalk) statements(all []*syntax.Stmt) bool {
	for _, statement := range all {
		if !w.statement(statement) {
			return false
		}
	}
	return true
}

func (w *scriptWalk) statement(statement *syntax.Stmt) bool {
	switch node := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return node.Op != syntax.OrStmt && w.statement(node.X) && w.statement(node.Y)
	case *syntax.Subshell:
		defer func(dir string) { w.dir = dir }(w.dir)
		return w.statements(node.Stmts)
	case *syntax.CallExpr:
		setsPath := func(assign *syntax.Assign) bool { return assign.Name.Value == "PATH" }
		return !slices.ContainsFunc(node.Assigns, setsPath) && (len(node.Args) == 0 || w.call(node.Args))
	}
	return false
}

func (w *scriptWalk) call(words []*syntax.Word) bool {
	// A word with a token, a quote or a pattern in it is not known until it runs.
	isKnown := func(word string) bool { return word != "" && !strings.ContainsAny(word, `@~*?\`) }
	switch name := words[0].Lit(); {
	case name == "cd":
		if len(words) != 2 || !isKnown(words[1].Lit()) || strings.ContainsAny(words[1].Lit()[:1], "/-") {
			return false
		}
		w.dir = path.Join(w.dir, words[1].Lit())
	case name == "eval":
		return len(words) == 2 && w.eval(words[1])
	case slices.Contains(unforeseeableBuiltins, name):
		return false
	case !isKnown(name), slices.Contains(harmlessBuiltins, name):
	case w.dir != "" && strings.Contains(name, "/") && !path.IsAbs(name):
		w.programs = append(w.programs, "./"+path.Join(w.dir, name))
	default:
		w.programs = append(w.programs, name)
	}
	return true
}

// eval follows a script in single quotes, which is how the config keeps the commands of a list apart.
func (w *scriptWalk) eval(word *syntax.Word) bool {
	quoted, ok := word.Parts[0].(*syntax.SglQuoted)
	if !ok || len(word.Parts) > 1 {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(quoted.Value), "")
	return err == nil && w.statements(file.Stmts)
}
