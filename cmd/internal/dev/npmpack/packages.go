package main

import (
	_ "embed" // for the launcher
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const programName = "git-pull-work"

//go:embed launcher.sh
var launcher string

// A release is what all of its packages share.
type release struct {
	version     string
	description string
	share       string
	// stage is the folder below which the packages are laid out.
	stage string
}

// A manifest is a package.json.
type manifest struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Description          string            `json:"description"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	Bin                  map[string]string `json:"bin,omitempty"`
	Man                  []string          `json:"man,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
}

// writePackages lays out every package, and returns their folders.
func (r release) writePackages(programs []artifact) ([]string, error) {
	var folders []string
	platforms := map[string]string{}
	for _, program := range programs {
		name, err := r.writePlatform(program)
		if err != nil {
			return nil, err
		}
		platforms[name] = r.version
		folders = append(folders, filepath.Join(r.stage, name))
	}
	return append(folders, filepath.Join(r.stage, programName)), r.writeLauncher(platforms)
}

// writePlatform lays out one program's package, and returns its name.
func (r release) writePlatform(program artifact) (string, error) {
	system := nodeName(program.Goos)
	processor := nodeName(program.Goarch)
	m := manifest{
		Name:        programName + "-" + system + "-" + processor,
		Version:     r.version,
		Description: "The program that the package " + programName + " starts on " + system + " " + processor,
		OS:          []string{system},
		CPU:         []string{processor},
	}
	content, err := os.ReadFile(program.Path)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(r.stage, m.Name)
	return m.Name, errors.Join(
		writeFile(filepath.Join(folder, "bin", filepath.Base(program.Path)), content, 0o755),
		writeFile(filepath.Join(folder, "version"), []byte(r.version+"\n"), 0o644), // a shell cannot read JSON
		m.write(folder),
	)
}

// writeLauncher lays out the package that users install.
func (r release) writeLauncher(platforms map[string]string) error {
	folder := filepath.Join(r.stage, programName)
	if err := os.CopyFS(filepath.Join(folder, "share"), os.DirFS(r.share)); err != nil {
		return err
	}
	manPages, err := fs.Glob(os.DirFS(folder), "share/man/man1/*.1")
	if err != nil {
		return err
	}
	m := manifest{
		Name:                 programName,
		Version:              r.version,
		Description:          r.description,
		Bin:                  map[string]string{programName: "bin/" + programName},
		Man:                  manPages,
		OptionalDependencies: platforms,
	}
	script := strings.Replace(launcher, "@VERSION@", r.version, 1)
	return errors.Join(writeFile(filepath.Join(folder, "bin", programName), []byte(script), 0o755), m.write(folder))
}

// nodeName is Node's name for a GOOS or a GOARCH.
func nodeName(goName string) string {
	switch goName {
	case "windows":
		return "win32"
	case "amd64":
		return "x64"
	}
	return goName
}

func (m manifest) write(folder string) error {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(folder, "package.json"), append(data, '\n'), 0o644)
}

func writeFile(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, mode)
}
