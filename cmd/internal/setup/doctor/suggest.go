package doctor

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/board"
)

// suggest guesses a project's check and set-up from the files at its top.
func suggest(root string) (s config.Suggested) {
	read := func(name string) []byte {
		data, _ := os.ReadFile(filepath.Join(root, name)) // a file that is not there suggests nothing
		return data
	}
	if found := regexp.MustCompile(`(?m)^(test|check)\s*:([^=]|$)`).FindAllSubmatch(read("Makefile"), -1); found != nil {
		s.Check = "make check"
		for _, target := range found {
			if string(target[1]) == "test" {
				s.Check = "make test"
			}
		}
	}
	var manifest struct {
		Scripts struct{ Test string }
	}
	switch {
	case board.Exists(root, "go.mod"):
		s.Check = cmp.Or(s.Check, "go test ./...")
		s.Setup = "go mod download"
	case board.Exists(root, "Cargo.toml"):
		s.Check = cmp.Or(s.Check, "cargo test")
		s.Setup = "cargo fetch"
	case json.Unmarshal(read("package.json"), &manifest) == nil:
		tool := "npm"
		s.Setup = "npm install --no-package-lock"
		for _, lock := range [][3]string{
			{"package-lock.json", "npm", "npm ci"}, {"yarn.lock", "yarn", "yarn install --frozen-lockfile"}, {"pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"},
		} {
			if board.Exists(root, lock[0]) {
				tool = lock[1]
				s.Setup = lock[2]
			}
		}
		if manifest.Scripts.Test != "" {
			s.Check = cmp.Or(s.Check, tool+" test")
		}
	}
	return s
}
