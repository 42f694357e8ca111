package main

import (
	"embed"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
)

// The types of the answers are private to the other verbs, so `make schemas` derives these files from them.
//
//go:embed schemas
var schemaFiles embed.FS

func readSchema(name string) (schema *jsonschema.Schema) {
	content, err := schemaFiles.ReadFile("schemas/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(content, &schema)
	}
	if err != nil {
		panic(err)
	}
	return schema
}

func envelopeSchema() *jsonschema.Schema {
	envelope := readSchema("envelope")
	envelope.Properties["data"] = &jsonschema.Schema{Type: "object"}
	return envelope
}

// successSchema adds to the envelope what holds for an answer that is ok.
func (t *tool) successSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"data": readSchema(t.mcpName())}}
}

// outputSchema covers failures too, since clients check those against it as well.
func (t *tool) outputSchema() *jsonschema.Schema {
	schema := envelopeSchema()
	schema.Properties["reminder"] = &jsonschema.Schema{Type: "string"}
	schema.If = &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"ok": {Const: new(any(true))}}}
	schema.Then = t.successSchema()
	return schema
}
