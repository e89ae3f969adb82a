package doctor

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/markdown"
)

var linkPatterns = sync.OnceValue(func() (p struct{ field, harmless *regexp.Regexp }) {
	p.field = regexp.MustCompile(`(?m)^[-*>|_ ]*(\pL[\pL _-]{0,30}?)[*_ ]*[:：|][*_ ]*(.+)$`)
	p.harmless = regexp.MustCompile(`(?i)relat|see|parent|epic|child|subtask|blocks|blocking|enables|unlocks|next|follow|supersede|source|ref|link|\bid\b|title|^task|^no`)
	return p
})

// unreadLinks finds the ready items that name unfinished ones under a key which
// is not read. In any language, that is how a blocker looks.
func unreadLinks(v *backlog.View, d *markdown.Dialect) []Finding {
	const mostPages, head = 500, 2000
	if d.Name() != "native" {
		return nil
	}
	pages := map[string][]string{}
	for i, read := 0, 0; i < len(v.Listing.Pages) && read < mostPages; i++ {
		page := v.Page(i)
		if !v.Graph.Ready(i) || page.Item.BaseSHA != "" {
			continue
		}
		read++
		fields := slices.Clone(page.Item.Other)
		body := markdown.Body(v.Content(i))
		body, _, _ = strings.Cut(body[:min(len(body), head)], "\n## ")
		for _, found := range linkPatterns().field.FindAllStringSubmatch(body, -1) {
			fields = append(fields, markdown.Field{Key: found[1], Values: found[2:]})
		}
		for _, field := range fields {
			if !linkPatterns().harmless.MatchString(field.Key) && namesUnfinished(v, i, field.Values) {
				pages[field.Key] = append(pages[field.Key], page.Item.ID)
			}
		}
	}
	var found []Finding
	for _, key := range slices.Sorted(maps.Keys(pages)) {
		found = append(found, advisory(api.ReasonUnreadLinks,
			strconv.Quote(key)+" names unfinished items on "+plain.Count(len(pages[key]), "ready page")+", but is not read as a list of blockers: "+plain.Some(pages[key], few),
			"if those are blockers, put `dialect: {base: native, keys: {blocked_by: [blocked_by, "+strconv.Quote(key)+"]}}` in "+config.Path)...)
	}
	return found[:min(len(found), few)]
}

// namesUnfinished takes only a whole entry of a list for a name, and no bare number.
func namesUnfinished(v *backlog.View, i int, values []string) bool {
	names := strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return strings.ContainsRune(",;|，、(", r) })
	return slices.ContainsFunc(names, func(name string) bool {
		name = strings.Trim(name, " \r*_`[].")
		return strings.ContainsFunc(name, unicode.IsLetter) && slices.ContainsFunc(v.Graph.FindLink(name, v.Page(i).Path), func(other int) bool {
			return other != i && !v.Graph.Finished(other)
		})
	})
}
