package link

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/parser"

	"pullwork/markdown/internal/cost"
)

// CheckLabels refuses two bodies that define one reference differently: joined,
// the second's links would silently follow the first's definition.
func CheckLabels(ours, theirs string) error {
	ourLabels, oursWhole := definitions(ours)
	theirLabels, theirsWhole := definitions(theirs)
	if !oursWhole || !theirsWhole {
		return errors.New("the markup is too dense to compare the pages' links; move data into a file of its own")
	}
	urls := map[string]string{}
	for _, ref := range ourLabels {
		urls[strings.ToLower(string(ref.Label()))] = string(ref.Destination())
	}
	var clashes []string
	for _, ref := range theirLabels {
		if url, ok := urls[strings.ToLower(string(ref.Label()))]; ok && url != string(ref.Destination()) {
			clashes = append(clashes, fmt.Sprintf("[%s]", ref.Label()))
		}
	}
	slices.Sort(clashes)
	if clashes != nil {
		return errors.New("both pages define the link " + strings.Join(clashes, ", ") + "; give it another label in one of them")
	}
	return nil
}

// definitions lists a body's link references, and says whether it found them all.
func definitions(body string) (labels []parser.Reference, whole bool) {
	if !strings.Contains(body, "]:") {
		return nil, true
	}
	if cost.TooDense(body) {
		return nil, false
	}
	found := parser.NewContext()
	_, whole = cost.Parse(parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	), cost.Shallow(body), parser.WithContext(found))
	return found.References(), whole
}
