package undo

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

func TestSteps(t *testing.T) {
	// A commit is "id parents|subject|items", and the last is the tip.
	for name, c := range map[string]struct {
		commits []string
		want    string
	}{
		"a landing has all that it merged":    {[]string{"w 0|Work|x", "L 0 w|Land a|a"}, "L:a 0:"},
		"a merge by hand has its trailers":    {[]string{"v 0|Work|a", "w v|More|", "M 0 w|Merge branch 'mainly'|"}, "M:a 0:"},
		"a pull has nobody's work":            {[]string{"m 0|Mine|", "t 0|Theirs|a", "P m t|Merge branch 'main' of host|b"}, "t:a m: 0:"},
		"nor has a landing's own rejoin":      {[]string{"m 0|Mine|", "t 0|Theirs|a", "P m t|Merge origin/main into main|"}, "t:a m: 0:"},
		"nor a merge of landings by any name": {[]string{"m 0|Mine|", "L 0|Land a: A|a", "P m L|Sync|"}, "L:a m: 0:"},
		"a pull request was noted":            {[]string{"w 0|Work|", "noted 0 w|Merge pull request #1|"}, "noted:pr 0:"},
	} {
		nodes := map[string]*landing.Node{"0": {SHA: "0"}}
		var tip string
		for _, commit := range c.commits {
			parts := strings.Split(commit, "|")
			ids := strings.Fields(parts[0])
			tip = ids[0]
			nodes[tip] = &landing.Node{SHA: tip, Parents: ids[1:], Subject: parts[1], Items: strings.Fields(parts[2])}
		}
		var got []string
		for _, s := range stepsOf(nodes, tip, "main", map[string]string{"noted": "pr"}) {
			got = append(got, s.SHA+":"+strings.Join(s.items, ","))
		}
		testkit.Same(t, name, strings.Join(got, " "), c.want)
	}
}

func TestDependents(t *testing.T) {
	items := []selection.Item{
		{ID: "a", Parent: "epic"},
		{ID: "sibling", Parent: "epic"},
		{ID: "epic"},
		{ID: "b", BlockedBy: []string{"a", "loop"}},
		{ID: "part", Parent: "b"},
		{ID: "loop", BlockedBy: []string{"b"}},
		{ID: "after", BlockedBy: []string{"epic"}},
		{ID: "other", BlockedBy: []string{"sibling"}},
	}
	for at := range items {
		items[at].Path = "tasks/" + items[at].ID + ".md"
	}
	var got []string
	for _, d := range dependentsOf(selection.NewGraph(items, "tasks", strings.ToLower), []*item{{index: 0, id: "a"}}) {
		got = append(got, items[d.index].ID)
	}
	testkit.Same(t, "dependents", strings.Join(got, " "), "b part epic loop after")
}
