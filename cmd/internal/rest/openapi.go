package rest

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"pullwork/cmd/internal/work/api"
)

const documentPath = "/api/openapi.json"

// These types are the part of OpenAPI 3.1 that the document uses.
type (
	apiDocument struct {
		OpenAPI    string                             `json:"openapi"`
		Info       apiInfo                            `json:"info"`
		Paths      map[string]map[string]apiOperation `json:"paths"`
		Components apiComponents                      `json:"components"`
		Security   []map[string][]string              `json:"security"`
	}
	apiInfo struct {
		Title   string `json:"title"`
		Version string `json:"version"`
	}
	apiComponents struct {
		Schemas         map[string]*jsonschema.Schema `json:"schemas"`
		SecuritySchemes map[string]apiSecurity        `json:"securitySchemes"`
	}
	apiSecurity struct {
		Type   string `json:"type"`
		Scheme string `json:"scheme"`
	}
	apiOperation struct {
		ID         string                `json:"operationId"`
		Summary    string                `json:"summary"`
		Parameters []apiParameter        `json:"parameters"`
		Body       *apiMessage           `json:"requestBody,omitempty"`
		Responses  map[string]apiMessage `json:"responses"`
	}
	apiParameter struct {
		Name     string             `json:"name"`
		In       string             `json:"in"`
		Required bool               `json:"required"`
		Schema   *jsonschema.Schema `json:"schema"`
	}
	apiMessage struct {
		Description string              `json:"description,omitempty"`
		Content     map[string]apiMedia `json:"content,omitempty"`
	}
	apiMedia struct {
		Schema *jsonschema.Schema `json:"schema"`
	}
)

func documentRoute() route {
	return route{
		method: http.MethodGet, path: documentPath, summary: "Describe this API", result: reflect.TypeFor[none](),
		serve: func(_ *Server, w http.ResponseWriter, _ *http.Request) error {
			document, err := describe(routes())
			if err == nil {
				writeJSON(w, http.StatusOK, document)
			}
			return err
		},
	}
}

func describe(table []route) (*apiDocument, error) {
	failure, err := resultSchema(reflect.TypeFor[api.Error]())
	if err != nil {
		return nil, err
	}
	document := &apiDocument{
		OpenAPI: "3.1.0", Info: apiInfo{Title: "git pull-work", Version: "1"},
		Paths: map[string]map[string]apiOperation{},
		Components: apiComponents{
			Schemas:         map[string]*jsonschema.Schema{"Error": failure},
			SecuritySchemes: map[string]apiSecurity{"token": {Type: "http", Scheme: "bearer"}},
		},
		Security: []map[string][]string{{}, {"token": {}}},
	}
	for _, rt := range table {
		operation := apiOperation{ID: rt.operationID(), Summary: rt.summary}
		operation.Parameters, err = rt.describeParameters()
		if err != nil {
			return nil, err
		}
		operation.Body, err = rt.describeBody()
		if err != nil {
			return nil, err
		}
		operation.Responses, err = rt.describeResponses()
		if err != nil {
			return nil, err
		}
		if document.Paths[rt.path] == nil {
			document.Paths[rt.path] = map[string]apiOperation{}
		}
		document.Paths[rt.path][strings.ToLower(rt.method)] = operation
	}
	return document, nil
}

func (rt route) operationID() string {
	return strings.ToLower(rt.method) + strings.NewReplacer("/", "_", ".", "_").Replace(strings.TrimPrefix(rt.path, "/api"))
}

func textSchema(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: description}
}

func (rt route) describeParameters() ([]apiParameter, error) {
	list := []apiParameter{}
	if rt.query != nil {
		schema, err := jsonschema.ForType(rt.query, nil)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			list = append(list, apiParameter{name, "query", slices.Contains(schema.Required, name), schema.Properties[name]})
		}
	}
	if rt.query != nil || rt.body != nil {
		list = append(list,
			apiParameter{worktreeParameter, "query", false, textSchema("the top of one of the repository's worktrees; by default the server's")},
			apiParameter{actorHeader, "header", rt.needsActor(), textSchema("who is calling, such as agent:builder-1")})
	}
	if rt.conditional {
		list = append(list,
			apiParameter{"If-Match", "header", false, textSchema("an ETag that the page must have")},
			apiParameter{"If-None-Match", "header", false, textSchema("an ETag that the page must not have, or * for no page")})
	}
	return list, nil
}

func (rt route) describeBody() (*apiMessage, error) {
	switch {
	case rt.bodyMedia != "":
		return &apiMessage{Content: map[string]apiMedia{rt.bodyMedia: {textSchema("")}}}, nil
	case rt.body == nil:
		return nil, nil
	}
	schema, err := jsonschema.ForType(rt.body, nil)
	if err == nil && lenient(rt.path) {
		schema.AdditionalProperties = nil
	}
	return &apiMessage{Content: jsonContent(schema)}, err
}

func jsonContent(schema *jsonschema.Schema) map[string]apiMedia {
	return map[string]apiMedia{"application/json": {schema}}
}

func (rt route) describeResponses() (map[string]apiMessage, error) {
	success := apiMessage{Description: "Done", Content: map[string]apiMedia{rt.resultMedia: {textSchema("")}}}
	if rt.result != nil {
		schema, err := resultSchema(rt.result)
		if err != nil {
			return nil, err
		}
		success.Content = jsonContent(schema)
	}
	failures := map[int]string{
		http.StatusBadRequest:          "Bad input, or a write with no actor",
		http.StatusUnauthorized:        "The token is missing or wrong",
		http.StatusForbidden:           "Another actor holds the lease, or the Origin or Host is foreign",
		http.StatusNotFound:            "No such file, item or lease",
		http.StatusInternalServerError: "An internal error",
		http.StatusServiceUnavailable:  "A check could not run, or the state cannot be opened",
	}
	if rt.writes() {
		failures[http.StatusConflict] = "A check ran and said no"
		failures[http.StatusRequestEntityTooLarge] = "The body is too large"
	}
	responses := map[string]apiMessage{"200": success}
	if rt.conditional && rt.writes() {
		failures[http.StatusPreconditionFailed] = "The page has changed, and nothing was written"
	} else if rt.conditional {
		responses["304"] = apiMessage{Description: "The page has not changed"}
	}
	for status, description := range failures {
		responses[strconv.Itoa(status)] = apiMessage{description, jsonContent(&jsonschema.Schema{Ref: "#/components/schemas/Error"})}
	}
	return responses, nil
}

// resultSchema leaves every object open, since answers gain fields. Those of an
// embedded error are there only on a failure.
func resultSchema(t reflect.Type) (*jsonschema.Schema, error) {
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[api.Hint](): {Type: "string"}}})
	if err != nil {
		return nil, err
	}
	var open func(*jsonschema.Schema)
	open = func(s *jsonschema.Schema) {
		if s == nil {
			return
		}
		if extra := s.AdditionalProperties; extra != nil && extra.Not != nil {
			s.AdditionalProperties = nil
		}
		if slices.Contains(s.Required, "error") && len(s.Required) > 2 {
			s.Required = slices.DeleteFunc(s.Required, func(name string) bool { return name == "error" || name == "reason" })
		}
		open(s.Items)
		for _, property := range s.Properties {
			open(property)
		}
	}
	open(schema)
	return schema, nil
}
