package flowagents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

const metadataMarker = "flow-agents:work-item-metadata"

// A Plan says at which commit an issue was planned, and what it relied on.
type Plan struct {
	BaseRef   string   `json:"planned_base_ref"`
	BaseSHA   string   `json:"planned_base_sha"`
	PlannedAt string   `json:"planned_at"`
	Scope     []string `json:"planning_scope_refs"`
}

// Metadata is what the comment in an issue's body says.
type Metadata struct {
	Plan Plan
	// Blockers are `#N`, `owner/name#N` or an issue's URL, or else words that name no issue.
	Blockers []string
	// Fields are the keys of a page for which GitHub has no place.
	Fields map[string][]string
}

// document is the comment's JSON, as far as it is understood.
type document struct {
	Plan
	Revisions []revision `json:"source_revisions"`
	Blockers  []blocker  `json:"blockers"`
	Own       ownFields  `json:"pull_work"`
}

type revision struct {
	Plan
	Repo string `json:"repo"`
}

type ownFields struct {
	Version int                 `json:"version"`
	Fields  map[string][]string `json:"fields"`
}

type blocker struct {
	Type     string   `json:"type"`
	Ref      issueRef `json:"ref"`
	Evidence string   `json:"evidence,omitempty"`
	Summary  string   `json:"summary,omitempty"`
}

func (b blocker) String() string { return cmp.Or(string(b.Ref), b.Evidence, b.Summary, b.Type) }

// issueRef is written as text, or as an object.
type issueRef string

func (r *issueRef) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(r))
	}
	var parts struct {
		Owner, Repo string
		Number      json.Number
	}
	err := json.Unmarshal(data, &parts)
	*r = issueRef("#" + parts.Number)
	if parts.Owner != "" {
		*r = issueRef(parts.Owner+"/"+parts.Repo) + *r
	}
	return err
}

// revisionOf returns the index of the plan that counts for repo, or -1 for the one at the top.
func (d *document) revisionOf(repo string) int {
	if len(d.Revisions) == 1 {
		return 0
	}
	return slices.IndexFunc(d.Revisions, func(r revision) bool { return strings.EqualFold(r.Repo, repo) })
}

// cutMetadata splits a body around its metadata comment, and returns the JSON in that.
func cutMetadata(body string) (before, text, after string, found bool) {
	for from := 0; ; {
		open := strings.Index(body[from:], "<!--")
		if open < 0 {
			return body, "", "", false
		}
		start := from + open
		from = start + len("<!--")
		if rest, ok := strings.CutPrefix(strings.TrimLeft(body[from:], " \t\r\n"), metadataMarker); ok {
			text, after, _ = strings.Cut(rest, "-->")
			return body[:start], text, after, true
		}
	}
}

// Prose returns an issue's body without its metadata.
func Prose(body string) string {
	before, _, after, _ := cutMetadata(body)
	return strings.TrimSpace(before + after)
}

// ReadMetadata reads the metadata in the body of an issue of repo, which is
// `owner/name`. A body without any has the zero value.
func ReadMetadata(body, repo string) (Metadata, error) {
	_, text, _, found := cutMetadata(body)
	if !found {
		return Metadata{}, nil
	}
	var doc document
	if err := json.Unmarshal([]byte(text), &doc); err != nil {
		return Metadata{}, fmt.Errorf("the %s comment cannot be read: %w", metadataMarker, err)
	}
	meta := Metadata{Plan: doc.Plan, Fields: doc.Own.Fields}
	if at := doc.revisionOf(repo); at >= 0 {
		meta.Plan = doc.Revisions[at].Plan
	}
	for _, b := range doc.Blockers {
		meta.Blockers = append(meta.Blockers, b.String())
	}
	return meta, nil
}

// object is a JSON object whose unknown keys are kept.
type object map[string]json.RawMessage

func set[T any](o object, key string, value T, present bool) {
	delete(o, key)
	if present {
		o[key], _ = json.Marshal(value) // only strings and what was decoded get here
	}
}

func (o object) setPlan(plan Plan) {
	set(o, "planned_base_ref", plan.BaseRef, plan.BaseRef != "")
	set(o, "planned_base_sha", plan.BaseSHA, plan.BaseSHA != "")
	set(o, "planned_at", plan.PlannedAt, plan.PlannedAt != "")
	set(o, "planning_scope_refs", plan.Scope, len(plan.Scope) > 0)
}

// WriteMetadata returns a body with the given prose and metadata. It keeps
// whatever else the metadata of the old body has.
func WriteMetadata(old, prose, repo string, meta Metadata) (string, error) {
	var doc document
	var lists struct {
		Revisions []object          `json:"source_revisions"`
		Blockers  []json.RawMessage `json:"blockers"`
	}
	top := object{}
	if _, text, _, found := cutMetadata(old); found && strings.TrimSpace(text) != "null" {
		data := []byte(text)
		if err := cmp.Or(json.Unmarshal(data, &doc), json.Unmarshal(data, &lists), json.Unmarshal(data, &top)); err != nil {
			return "", fmt.Errorf("the %s comment cannot be read: %w", metadataMarker, err)
		}
	}
	if at := doc.revisionOf(repo); at >= 0 && lists.Revisions[at] != nil {
		lists.Revisions[at].setPlan(meta.Plan)
		set(top, "source_revisions", lists.Revisions, true)
	} else {
		top.setPlan(meta.Plan)
	}
	var blockers []json.RawMessage
	for _, name := range meta.Blockers {
		entry, _ := json.Marshal(blocker{Type: "issue", Ref: issueRef(name)})
		if at := slices.IndexFunc(doc.Blockers, func(b blocker) bool { return b.String() == name }); at >= 0 {
			entry = lists.Blockers[at]
		}
		blockers = append(blockers, entry)
	}
	set(top, "blockers", blockers, len(blockers) > 0)
	set(top, "pull_work", ownFields{Version: 1, Fields: meta.Fields}, len(meta.Fields) > 0)
	if len(top) == 0 {
		return prose, nil
	}
	// The encoder escapes >, so no value can end the comment.
	text, err := json.MarshalIndent(top, "", "  ")
	return strings.TrimSpace(prose + "\n\n<!-- " + metadataMarker + "\n" + string(text) + "\n-->"), err
}
