package main

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"git-discern/lib/verb"
)

type openAPI struct {
	Version string `json:"openapi"`
	Info    struct {
		Title   string `json:"title"`
		Version string `json:"version"`
	} `json:"info"`
	// Paths has an operation for each route and method.
	Paths      map[string]map[string]operation `json:"paths"`
	Components struct {
		Schemas map[string]*jsonschema.Schema `json:"schemas"`
	} `json:"components"`
}

type operation struct {
	ID          string              `json:"operationId"`
	Summary     string              `json:"summary"`
	Description string              `json:"description"`
	Parameters  []parameter         `json:"parameters"`
	Responses   map[string]response `json:"responses"`
}

type parameter struct {
	Name        string             `json:"name"`
	In          string             `json:"in"`
	Description string             `json:"description"`
	Schema      *jsonschema.Schema `json:"schema"`
}

type response struct {
	Description string               `json:"description"`
	Content     map[string]mediaType `json:"content"`
}

type mediaType struct {
	Schema *jsonschema.Schema `json:"schema"`
}

var openAPIDocument = sync.OnceValue(func() []byte {
	document := openAPI{Version: "3.1.0", Paths: map[string]map[string]operation{}}
	document.Info.Title, document.Info.Version = "git discern", verb.Version
	document.Components.Schemas = map[string]*jsonschema.Schema{"Envelope": envelopeSchema()}
	for _, t := range tools {
		if t.route != "" {
			document.Paths[t.route] = map[string]operation{"get": t.operation()}
		}
	}
	encoded, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		panic(err)
	}
	return append(encoded, '\n')
})

func (t *tool) operation() operation {
	const envelopeRef = "#/components/schemas/Envelope"
	envelope := map[string]mediaType{"application/json": {&jsonschema.Schema{Ref: envelopeRef}}}
	success := t.successSchema()
	success.Ref = envelopeRef
	o := operation{
		ID:          strings.ReplaceAll(t.name, " ", "."),
		Summary:     t.title,
		Description: t.description,
		Responses: map[string]response{
			"200": {
				"What git discern " + t.name + " --json prints.",
				map[string]mediaType{"application/json": {success}},
			},
			"default": {"The verb failed, and error says how.", envelope},
		},
	}
	for _, code := range statusCodes {
		o.Responses[strconv.Itoa(code)] = response{http.StatusText(code), envelope}
	}
	for _, in := range t.allInputs() {
		o.Parameters = append(o.Parameters, parameter{in.name, "query", in.help, in.schema()})
	}
	return o
}
