package doctor

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/setup/toolchain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// findCommands puts in the result the check and the set-up that the project's files call for. A config
// that has the key check, even with no value, is left as it is. So is its setup.
func findCommands(ctx context.Context, ws *workspace.Workspace, result *Initialized) {
	old, _ := os.ReadFile(ws.Config.File) // there may be none yet
	if config.HasKey(old, "check") {
		return
	}
	found := toolchain.Project{
		Files:   os.DirFS(ws.Repo.Root),
		Windows: runtime.GOOS == "windows",
		Ignored: func(path string) bool {
			ignored, _ := ws.Repo.Ignores(ctx, path) // most files are not
			return ignored
		},
		Installed: func(program string) bool {
			_, err := process.Find(program)
			return err == nil
		},
	}.Find(filepath.ToSlash(ws.Prefix))
	result.Suggested.Check = found.Check
	result.NoCheck = found.Check == ""
	if !config.HasKey(old, "setup") {
		result.Suggested.Setup = found.Setup
		if len(ws.Config.Land.Keep) == 0 {
			result.Keep = found.Keep
		}
	}
	if len(found.Missing) > 0 {
		result.Warnings.Add(api.ReasonNotInstalled, "the check and the set-up need "+strings.Join(found.Missing, " and ")+
			", not found on PATH; install what is missing, or change the commands in "+config.Path)
	}
}

// saveCommands adds what was found to a config that was there before.
func saveCommands(ctx context.Context, ws *workspace.Workspace, result *Initialized) {
	if ws.Config.File == "" || result.Suggested.Check == "" {
		return
	}
	err := editConfig(ctx, ws, ws.Config.File, result.Suggested.AddTo)
	if err != nil {
		result.Warnings.Add(api.ReasonConfigKept, "`check: "+result.Suggested.Check+"` could not be saved: "+api.AsError(err).Error())
		result.Suggested = config.Suggested{}
		result.NoCheck = true
		return
	}
	result.Warnings.Add(api.ReasonCommitConfig, "commit "+config.Path+", which now has the check")
}
