package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the Makefile, and ends with the commit.
var version string

// addVersion does without cobra's own flag, which would ignore --json.
func (a *app) addVersion(root *cobra.Command) {
	asked := root.Flags().Bool("version", false, "print the version, which names the commit")
	next := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*asked {
			return next(cmd, args)
		}
		build := struct {
			Version  string `json:"version"`
			Go       string `json:"go"`
			Platform string `json:"platform"`
		}{programVersion(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
		if a.out.json {
			return writeJSON(a.out, build)
		}
		_, err := fmt.Fprintf(a.out.stdout, "git pull-work version %s (%s, %s)\n", build.Version, build.Go, build.Platform)
		return err
	}
}

func programVersion() string { return cmp.Or(version, recordedCommit(), "unknown") }

// recordedCommit is the commit that a plain go build or go install noted.
func recordedCommit() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	var commit, dirty string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = fmt.Sprintf("%.12s", setting.Value)
		case setting.Key == "vcs.modified" && setting.Value == "true":
			dirty = "-dirty"
		}
	}
	return commit + dirty
}
