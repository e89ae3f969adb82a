package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/setup/client"
	"pullwork/cmd/internal/setup/doctor"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// repoOfRemote is the value of a bare --github.
const repoOfRemote = "origin"

func (a *app) initCommand() *cobra.Command {
	req := doctor.InitRequest{Playbook: playbook}
	var repo string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set up this repository",
		Long: "Write .kiwi/config.yaml, with comments. If the repository already has a board of\n" +
			"tasks, init uses it. Otherwise it creates the folder tasks/. In a monorepo, run\n" +
			"it in the project's folder.\n\n" +
			"Unless the config already has a check, init works out from the project's files\n" +
			"which command runs the tests (the check), and which prepares a new worktree (the\n" +
			"set-up). It prints what it assumed and what it left out. It overwrites nothing,\n" +
			"so you can safely run it again.",
		Example: "  git pull-work init --hooks --agent claude\n  git pull-work init --board backlog",
		Args: func(cmd *cobra.Command, args []string) error {
			if repo == repoOfRemote {
				return cmdline.Arguments(0, 1)(cmd, args) // a value that may be left out is not joined to its flag
			}
			return cmdline.Arguments(0, 0)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmdline.RefuseBlank(cmd, "agent", "target"); err != nil {
				return err
			}
			if repo == repoOfRemote {
				req.GitHub = new(strings.Join(args, ""))
			} else if cmd.Flags().Changed("github") {
				req.GitHub = &repo
			}
			a.options.SettingUp = true
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*doctor.Initialized, error) {
				return doctor.Init(ctx, ws, req)
			}, printInitialized)
		},
	}
	cmd.Flags().BoolVar(&req.Hooks, "hooks", false, "also install the git hooks that protect claimed files")
	cmd.Flags().StringSliceVar(&req.Agents, "agent", nil, "also set up the MCP server, instructions and hooks for the coding agent `NAME`: "+strings.Join(client.Names(), ", "))
	cmd.Flags().StringVar(&a.options.Board, "board", "", "use the board in `FOLDER`, if there are several or it is not in the usual place")
	cmd.Flags().StringVar(&req.ClaimsRemote, "claims-remote", "", "share leases with other clones through `REMOTE`, a remote's name or a URL")
	cmd.Flags().StringVar(&req.Target, "target", "", "start work from `BRANCH`, and merge it there")
	cmd.Flags().StringVar(&repo, "github", "", "use the issues of `OWNER/NAME` as the board; with no name, use the repository that the target branch tracks")
	cmd.Flags().Lookup("github").NoOptDefVal = repoOfRemote
	return cmd
}

func printInitialized(p *tty.Printer, r *doctor.Initialized) {
	switch {
	case len(r.Created) == 0 && slices.ContainsFunc(r.Warnings, func(w api.Warning) bool { return w.Reason == api.ReasonCommitConfig }):
		p.Out.Line(tty.Bold("Changed "), tty.Plain(config.Path))
	case len(r.Created) > 0:
		p.Out.Line(tty.Bold("Created "), tty.Plain(strings.Join(r.Created, " and ")))
	case slices.ContainsFunc(r.Agents, func(c client.Result) bool { return c.Incomplete }):
		p.Out.Line(tty.Bold("Partly set up"))
	case slices.ContainsFunc(r.Agents, func(c client.Result) bool { return len(c.Changed) > 0 }):
		p.Out.Line(tty.Bold("Set up"))
	default:
		p.Out.Line(tty.Bold("Already set up"))
	}
	hooksDo := "refuse commits that change a page somebody else has claimed"
	if r.Dialect == "github" {
		hooksDo = "have commits name their issue and renew its lease"
		p.Field("board", fmt.Sprintf("%s on GitHub: %s, %d ready", r.Board, plain.Count(r.Pages, "issue"), r.Ready))
	} else {
		p.Field("board", fmt.Sprintf("%s/ (%s): %s, %d ready", r.Board, r.Dialect, plain.Count(r.Pages, "page"), r.Ready))
	}
	p.Field("config", tty.ShortPath(r.Config))
	if r.Target != "" {
		p.Field("target", r.Target)
	}
	if r.ClaimsRemote != "" {
		p.Field("leases", "shared through "+r.ClaimsRemote)
	}
	if r.HooksInstalled {
		p.Field("hooks", "installed")
	} else {
		p.Field("hooks", "to "+hooksDo+", run `git pull-work hooks install`")
	}
	printCommands(p, r)
	printClients(p, r.Agents)
	for _, plan := range r.Importable {
		p.Field("plan", plan.String()+": `"+plan.Command+"`")
	}
	p.Warn(r.Warnings)
	next := "git pull-work"
	switch {
	case r.Ready > 0:
		next = firstRun
	case len(r.Importable) > 0:
		next = r.Importable[0].Command
	case r.Pages > 0 && r.Dialect == "github":
		next += " set NUMBER status=todo, to mark an issue ready"
	default:
		next += ` import PLAN.md, or git pull-work new "Your first item"`
	}
	if slices.Contains(r.Created, config.Path) {
		next = "commit " + config.Path + ", then " + next
	}
	p.Next(next)
}

func printCommands(p *tty.Printer, r *doctor.Initialized) {
	if r.NoCheck {
		p.Field("check", "none found; before work can land, set `check: COMMAND` in "+config.Path+" to the command that runs your tests")
	}
	if r.Suggested.Check != "" {
		p.Field("check", "wrote `"+r.Suggested.Check+"`; work is merged only if it passes this command")
	}
	if r.Suggested.Setup != "" {
		p.Field("setup", "wrote `"+r.Suggested.Setup+"`, which prepares each new worktree")
	}
	if len(r.Keep) > 0 {
		p.Field("faster", "for quicker checks, set `land: {keep: ["+strings.Join(r.Keep, ", ")+"]}` in the config")
	}
}
