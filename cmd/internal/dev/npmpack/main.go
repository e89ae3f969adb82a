// Npmpack makes npm packages of the programs that GoReleaser has built, and adds them
// to SHA256SUMS. `make dist` runs it.
//
// Each platform's package has only the program. The package that a user installs has the
// launcher and the manual, and lists the others as optional dependencies, of which npm
// installs the one that fits. None has an install script.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	var r release
	dist := flag.String("dist", "dist", "the `folder` that GoReleaser wrote")
	flag.StringVar(&r.share, "share", "bin/share", "the `folder` of man pages, completions and the manual")
	flag.StringVar(&r.version, "version", "", "the packages' version")
	flag.StringVar(&r.description, "description", "", "one line about the program")
	flag.Parse()
	if err := run(r, *dist); err != nil {
		log.Fatal(err)
	}
}

func run(r release, dist string) error {
	programs, err := builtPrograms(dist)
	if err != nil {
		return err
	}
	r.stage, err = os.MkdirTemp("", "pull-work-npm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(r.stage)

	folders, err := r.writePackages(programs)
	if err != nil {
		return err
	}
	if err := pack(folders, dist, filepath.Join(r.stage, "cache")); err != nil {
		return err
	}
	return addChecksums(dist)
}

// An artifact is an entry of GoReleaser's artifacts.json.
type artifact struct {
	Type   string `json:"type"`
	Path   string `json:"path"`
	Goos   string `json:"goos"`
	Goarch string `json:"goarch"`
}

func builtPrograms(dist string) ([]artifact, error) {
	listing := filepath.Join(dist, "artifacts.json")
	data, err := os.ReadFile(listing)
	if err != nil {
		return nil, err
	}
	var all, programs []artifact
	if err := json.Unmarshal(data, &all); err != nil {
		return nil, fmt.Errorf("%s: %w", listing, err)
	}
	for _, a := range all {
		if a.Type == "Binary" {
			programs = append(programs, a)
		}
	}
	if len(programs) == 0 {
		return nil, fmt.Errorf("%s lists no program", listing)
	}
	return programs, nil
}

// pack gives npm a cache of its own, since npm keeps a copy of all that it packs.
func pack(folders []string, dist, cache string) error {
	args := []string{"pack", "--offline", "--no-update-notifier", "--loglevel=warn", "--cache", cache, "--pack-destination", dist}
	npm := exec.Command("npm", append(args, folders...)...)
	npm.Stdout = os.Stdout
	npm.Stderr = os.Stderr
	if err := npm.Run(); err != nil {
		return fmt.Errorf("npm pack: %w", err)
	}
	return nil
}

func addChecksums(dist string) error {
	packages, err := filepath.Glob(filepath.Join(dist, "*.tgz"))
	if err != nil {
		return err
	}
	var lines []byte
	for _, path := range packages {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		lines = fmt.Appendf(lines, "%x  %s\n", sha256.Sum256(data), filepath.Base(path))
	}
	sums, err := os.OpenFile(filepath.Join(dist, "SHA256SUMS"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = sums.Write(lines)
	return errors.Join(err, sums.Close())
}
