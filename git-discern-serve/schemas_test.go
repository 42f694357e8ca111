package main

import (
	"encoding/json"
	"flag"
	"go/types"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
	"golang.org/x/tools/go/packages"
)

var update = flag.Bool("update", false, "rewrite the files in schemas")

// dataTypes names, for each file in schemas, the types that a successful answer can have.
var dataTypes = map[string][]string{
	"envelope":               {"lib/result.Envelope"},
	"discern_status":         {"git-discern-status/internal/document.Document"},
	"discern_identity":       {"git-discern-identity.data"},
	"discern_patterns":       {"git-discern-patterns/internal/report.Data"},
	"discern_worktree_trunk": {"git-discern-worktree/internal/distance.Result"},
	"discern_start":          {"git-discern-worktree/internal/view.startData"},
	"discern_update":         {"git-discern-worktree/internal/update.Result"},
	"discern_diff":           {"git-discern-worktree/internal/diff.Result"},
	"discern_await":          {"git-discern-await.data"},
	"discern_dev":            {"git-discern-dev.devData", "git-discern-dev.logsData"},
	"discern_prepare":        {"git-discern-gate/internal/view.RunData"},
	"discern_test":           {"git-discern-gate/internal/view.RunData"},
	"discern_done":           {"git-discern-gate/internal/view.doneData"},
	"discern_impact":         {"git-discern-gate/internal/view.impactData"},
	"discern_progress":       {"git-discern-gate/internal/view.progressData"},
	"discern_doctor":         {"git-discern-setup/internal/view.doctorData"},
	"discern_accept": {
		"git-discern-accept/internal/outcome.Outcome", "git-discern-accept/internal/view.queueData",
	},
}

// ownEncodings has the types with a MarshalJSON method, whose shape their fields do not tell.
var ownEncodings = map[string][]string{
	"time.Time": {"string"},
	"git-discern/git-discern-patterns/internal/event.Day":    {"string"},
	"git-discern/git-discern-status/internal/document.count": {"integer", "string"},
}

func TestSchemasMatchTheTypes(t *testing.T) {
	t.Parallel()
	var paths []string
	for _, names := range dataTypes {
		for _, name := range names {
			path, _, _ := strings.Cut(name, ".")
			paths = append(paths, "git-discern/"+path)
		}
	}
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedSyntax, Env: goEnviron}
	loaded, err := packages.Load(config, paths...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the verbs cannot be loaded: ", err)
	}
	for file, names := range dataTypes {
		schema := &jsonschema.Schema{}
		for _, name := range names {
			path, name, _ := strings.Cut(name, ".")
			i := slices.IndexFunc(loaded, func(p *packages.Package) bool { return p.PkgPath == "git-discern/"+path })
			found := loaded[i].Types.Scope().Lookup(name)
			if found == nil {
				t.Fatalf("%s has no type %s", path, name)
			}
			schema.AnyOf = append(schema.AnyOf, deriver{T: t}.schemaOf(found.Type(), false))
		}
		if len(names) == 1 {
			schema = schema.AnyOf[0]
		}
		derived, path := asJSON(schema).Raw+"\n", "schemas/"+file+".json"
		if *update {
			if err := os.WriteFile(path, []byte(derived), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if stored, _ := os.ReadFile(path); string(stored) != derived {
			t.Errorf("%s is out of date: run make schemas", path)
		}
	}
}

// deriver follows the rules of encoding/json. jsonschema.For cannot, as it needs types that can be imported.
type deriver struct {
	*testing.T
	// within are the types being derived, one inside the other.
	within []types.Type
}

func (d deriver) schemaOf(t types.Type, nullable bool) *jsonschema.Schema {
	if kinds, ok := ownEncodings[t.String()]; ok {
		return ofKind(nullable, kinds...)
	}
	if slices.ContainsFunc(d.within, func(outer types.Type) bool { return types.Identical(outer, t) }) {
		return ofKind(nullable, "object")
	}
	d.within = append(d.within, t)
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return d.schemaOf(pointer.Elem(), nullable)
	}
	if method, _, _ := types.LookupFieldOrMethod(t, true, nil, "MarshalJSON"); method != nil {
		d.Fatalf("%s must be in ownEncodings", t)
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		for kind, info := range map[string]types.BasicInfo{
			"boolean": types.IsBoolean, "integer": types.IsInteger, "number": types.IsFloat, "string": types.IsString,
		} {
			if t.Info()&info != 0 {
				return ofKind(nullable, kind)
			}
		}
	case *types.Slice:
		schema := ofKind(nullable, "array")
		schema.Items = d.schemaOf(t.Elem(), canBeNil(t.Elem()))
		return schema
	case *types.Array:
		return d.schemaOf(types.NewSlice(t.Elem()), nullable)
	case *types.Map:
		schema := ofKind(nullable, "object")
		schema.AdditionalProperties = d.schemaOf(t.Elem(), canBeNil(t.Elem()))
		return schema
	case *types.Struct:
		schema := ofKind(nullable, "object")
		schema.Properties = map[string]*jsonschema.Schema{}
		d.addFields(schema, t, true)
		return schema
	}
	return &jsonschema.Schema{}
}

// addFields takes the embedded structs last, since a field of the same name hides theirs.
func (d deriver) addFields(schema *jsonschema.Schema, t *types.Struct, alwaysThere bool) {
	var embedded []types.Type
	for i := range t.NumFields() {
		field := t.Field(i)
		name, options, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get("json"), ",")
		if name == "" && field.Embedded() {
			embedded = append(embedded, field.Type().Underlying())
			continue
		}
		if name == "" {
			name = field.Name()
		}
		if name == "-" || !field.Exported() || schema.Properties[name] != nil {
			continue
		}
		omitted := strings.Contains(options, "omit")
		schema.Properties[name] = d.schemaOf(field.Type(), !omitted && canBeNil(field.Type()))
		if !omitted && alwaysThere {
			schema.Required = append(schema.Required, name)
		}
	}
	for _, t := range embedded {
		if pointer, ok := t.(*types.Pointer); ok {
			d.addFields(schema, pointer.Elem().Underlying().(*types.Struct), false)
		} else {
			d.addFields(schema, t.(*types.Struct), alwaysThere)
		}
	}
}

func canBeNil(t types.Type) bool { return types.AssignableTo(types.Typ[types.UntypedNil], t) }

func ofKind(nullable bool, kinds ...string) *jsonschema.Schema {
	if nullable {
		kinds = append(slices.Clone(kinds), "null")
	}
	if len(kinds) == 1 {
		return &jsonschema.Schema{Type: kinds[0]}
	}
	return &jsonschema.Schema{Types: kinds}
}

// conforms is stricter than the schema that is published, which leaves room for the fields of later releases.
func conforms(t testing.TB, answer gjson.Result, published string) {
	t.Helper()
	var schema *jsonschema.Schema
	if err := json.Unmarshal([]byte(published), &schema); err != nil {
		t.Fatal(err)
	}
	forbidNewFields(schema)
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(answer.Value())
	}
	if err != nil {
		t.Errorf("%v in\n%s", err, answer.Raw)
	}
}

func forbidNewFields(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if isTyped := schema.Type != "" || schema.Types != nil; isTyped && len(schema.Properties) > 0 {
		schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	for _, property := range schema.Properties {
		forbidNewFields(property)
	}
	for _, part := range append(slices.Clone(schema.AnyOf), schema.Items, schema.Then) {
		forbidNewFields(part)
	}
}
