package plan

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Paths returns the files, folders and globs that texts name outside code
// fences. Most do not exist yet, so they are told from prose by their shape.
func Paths(texts ...string) []string {
	const most = 50
	var paths []string
	for _, text := range texts {
		var fence Fence
		for line := range strings.Lines(text) {
			if fence.Step(line) {
				continue
			}
			for word := range strings.FieldsFuncSeq(strings.ReplaceAll(line, "](", " "), endsPath) {
				if name, ok := asPath(word); ok && len(paths) < most && !slices.Contains(paths, name) {
					paths = append(paths, name)
				}
			}
		}
	}
	return paths
}

func endsPath(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("`\"',;|", r) || r > unicode.MaxASCII && (unicode.IsPunct(r) || unicode.IsSymbol(r))
}

var (
	pathShape  = Pattern(`^[\pL\pN_.*][\pL\pN_.*/@+$()\[\]-]*$`)
	lineSuffix = Pattern(`(:\d+([-:]\d+)?|#L\d+.*|::.*)$`)
	hostName   = Pattern(`^[^/]+\.(com|org|net|io|dev|in)/`)
	extension  = Pattern(`^\.[a-z][a-z0-9]{0,9}$`)
)

// These make a word a path where its shape leaves doubt: go.mod but not e.g,
// and src/auth but not and/or.
const (
	knownExtensions = " c cc cfg cjs cpp cs csproj css dart ex go gradle h hs html ini java js json jsx kt lock md mjs mod php proto py rb rs scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml "
	knownFolders    = " .github app apps cmd crates docs internal lib packages pkg scripts src tests "
	knownFiles      = " .env.example .gitignore Dockerfile Makefile "
)

func known(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

func asPath(word string) (string, bool) {
	const longest = 200
	word = strings.TrimRight(strings.TrimLeft(word, "([<"), ".:!?)]>")
	if len(word) > longest || !strings.ContainsAny(word, `./\`) {
		return word, known(knownFiles, word)
	}
	if !strings.HasPrefix(word, "**/") && strings.HasPrefix(word, "**") || !strings.HasSuffix(word, "/**") && strings.HasSuffix(word, "**") {
		word = strings.Trim(word, "*") // bold, not a glob
	}
	word = strings.TrimPrefix(strings.ReplaceAll(lineSuffix().ReplaceAllString(word, ""), `\`, "/"), "./")
	if !pathShape().MatchString(word) || hostName().MatchString(word) || !fs.ValidPath(strings.TrimSuffix(word, "/")) {
		return "", false
	}
	first, _, nested := strings.Cut(word, "/")
	ext := path.Ext(word)
	if nested {
		return word, strings.HasSuffix(word, "/") || strings.HasSuffix(word, "/**") || extension().MatchString(ext) || known(knownFolders, first)
	}
	framework := ext == ".js" && unicode.IsUpper(rune(word[0])) // Node.js
	return word, known(knownFiles, word) || ext != word && !framework && known(knownExtensions, strings.TrimPrefix(ext, "."))
}
