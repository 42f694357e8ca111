package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"git-discern/lib/result"
)

// kind is an input's type, and how it reaches the command line.
type kind int

const (
	value         kind = iota // --name=VALUE
	boolean                   // --name
	number                    // --name=NUMBER
	list                      // --name=VALUE for each
	operand                   // -- VALUE
	pathsAfterDot             // . -- VALUE..., where the dot names the checkout that the call runs in
	flagChoice                // --VALUE
	commandChoice             // VALUE
)

type input struct {
	name, help string
	kind       kind
	choices    []string
	// mayBeEmpty takes "" for an input left out, as models often write it. The verb would refuse it.
	mayBeEmpty bool
}

var pathInput = input{
	name: "path",
	help: "A path in the checkout to ask about or act on: absolute, or relative to the main checkout. " +
		"Pass your worktree in every call.",
}

func (t *tool) allInputs() []input { return append([]input{pathInput}, t.inputs...) }

func (in input) schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string", Description: in.help}
	switch in.kind {
	case boolean:
		schema.Type = "boolean"
	case number:
		schema.Type = "number"
	case list, pathsAfterDot:
		schema.Type, schema.Items = "array", &jsonschema.Schema{Type: "string"}
	}
	for _, choice := range in.choices {
		schema.Enum = append(schema.Enum, choice)
	}
	return schema
}

func (t *tool) inputSchema() *jsonschema.Schema {
	nothing := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	schema := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: nothing,
	}
	for _, in := range t.allInputs() {
		schema.Properties[in.name], schema.PropertyOrder = in.schema(), append(schema.PropertyOrder, in.name)
	}
	return schema
}

// arguments are a call's inputs as JSON has them. A null is an input left out.
type arguments map[string]any

// commandLine checks the arguments, and spells them so that none can be read as a flag.
func (t *tool) commandLine(given arguments) (path string, args []string, _ error) {
	if err := t.refuseUnknown(given); err != nil {
		return "", nil, err
	}
	var commands, flags, operands []string
	if t.command != "" {
		commands = []string{t.command}
	}
	for _, in := range t.allInputs() {
		words, err := in.words(given[in.name])
		if err != nil {
			return "", nil, err
		}
		flag := "--" + strings.ReplaceAll(in.name, "_", "-")
		for _, word := range words {
			switch {
			case in.name == pathInput.name:
				path = word
			case in.kind == boolean:
				flags = append(flags, flag)
			case in.kind == flagChoice:
				flags = append(flags, "--"+word)
			case in.kind == commandChoice:
				commands = append(commands, word)
			case in.kind == operand:
				operands = []string{"--", word}
			case in.kind == pathsAfterDot:
				operands = append([]string{".", "--"}, words...)
			default:
				flags = append(flags, flag+"="+word)
			}
		}
	}
	return path, slices.Concat(commands, flags, operands), nil
}

func (t *tool) refuseUnknown(given arguments) error {
	var known []string
	for _, in := range t.allInputs() {
		known = append(known, in.name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, name) {
			return result.Errorf(result.InvalidArguments, "there is no input named %.80q", name).
				Hint("The inputs are "+strings.Join(known, ", ")+".", "")
		}
	}
	return nil
}

// words has an entry for each time that the input goes on the command line.
func (in input) words(given any) (words []string, _ error) {
	items := []any{given}
	switch {
	case given == nil || in.kind == boolean && given == false || in.mayBeEmpty && given == "":
		return nil, nil
	case in.kind == boolean && given == true:
		return []string{"true"}, nil
	case in.kind == boolean:
		return nil, in.mustBe()
	case in.kind == number:
		n, ok := given.(float64)
		if !ok {
			return nil, in.mustBe()
		}
		return []string{strconv.FormatFloat(n, 'f', -1, 64)}, nil
	case in.kind == list || in.kind == pathsAfterDot:
		var ok bool
		if items, ok = given.([]any); !ok {
			return nil, in.mustBe()
		}
	}
	for _, item := range items {
		word, ok := item.(string)
		switch {
		case !ok || in.choices != nil && !slices.Contains(in.choices, word):
			return nil, in.mustBe()
		case strings.ContainsRune(word, 0):
			return nil, result.Errorf(result.InvalidArguments, "%s holds a NUL character", in.name)
		}
		words = append(words, word)
	}
	return words, nil
}

func (in input) mustBe() error {
	wanted := "a string"
	switch {
	case in.kind == boolean:
		wanted = "true or false"
	case in.kind == number:
		wanted = "a number"
	case in.kind == list || in.kind == pathsAfterDot:
		wanted = "a list of strings"
	case in.choices != nil:
		wanted = "one of " + strings.Join(in.choices, ", ")
	}
	return result.Errorf(result.InvalidArguments, "%s must be %s", in.name, wanted)
}
