package github

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A Repo is a repository's name.
type Repo struct{ Owner, Name string }

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// lazily compiles a pattern at its first use, since every git hook pays for start-up.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

const repoSyntax = `([A-Za-z0-9][\w-]*)/(\.*[\w-][\w.-]*)`

var (
	repoPattern   = lazily(`^` + repoSyntax + `$`)
	remotePattern = lazily(`[:/\\]` + repoSyntax + `$`)
	refPattern    = lazily(`^(?:(?:` + repoSyntax + `)?#?|https?://\S+?/` + repoSyntax + `/(?:issues|pulls?)/)([1-9]\d{0,8})$`)
)

// ParseRepo reads `owner/name`.
func ParseRepo(text string) (Repo, error) {
	parts := repoPattern().FindStringSubmatch(text)
	if parts == nil {
		return Repo{}, fmt.Errorf("%q is not a repository's owner/name", text)
	}
	return Repo{parts[1], parts[2]}, nil
}

// RepoOfRemote returns the repository that a git remote's URL ends in.
func RepoOfRemote(url string) (Repo, bool) {
	parts := remotePattern().FindStringSubmatch(strings.TrimSuffix(strings.TrimRight(url, "/"), ".git"))
	if parts == nil {
		return Repo{}, false
	}
	return Repo{parts[1], parts[2]}, true
}

// A Ref names an issue or a pull request. Its Repo is zero for one in the
// repository at hand.
type Ref struct {
	Repo   Repo
	Number int
}

// ParseRef reads `7`, `#7`, `owner/name#7` or a URL, as written in the repository home.
func ParseRef(text string, home Repo) (Ref, bool) {
	parts := refPattern().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || parts[1] != "" && !strings.Contains(text, "#") {
		return Ref{}, false
	}
	ref := Ref{Repo: Repo{parts[1] + parts[3], parts[2] + parts[4]}}
	ref.Number, _ = strconv.Atoi(parts[5]) // the pattern allows only a small number
	if strings.EqualFold(ref.Repo.String(), home.String()) {
		ref.Repo = Repo{}
	}
	return ref, true
}

// Local reports whether the issue is in the repository at hand.
func (r Ref) Local() bool { return r.Repo == Repo{} }

func (r Ref) String() string {
	if r.Local() {
		return "#" + strconv.Itoa(r.Number)
	}
	return r.Repo.String() + "#" + strconv.Itoa(r.Number)
}

// MarshalText implements [encoding.TextMarshaler].
func (r Ref) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Ref) UnmarshalText(text []byte) error {
	ref, ok := ParseRef(string(text), Repo{})
	*r = ref
	if !ok {
		return fmt.Errorf("%q names no issue", text)
	}
	return nil
}
