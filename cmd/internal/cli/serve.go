package cli

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/mcp"
	"pullwork/cmd/internal/rest"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/markdown"
)

// serving is what `serve --json` prints once it accepts connections.
type serving struct {
	URL           string `json:"url"`
	TokenRequired bool   `json:"token_required"`
}

// A serveAction is serve, with the values of its flags.
type serveAction struct {
	out     *output
	options *workspace.Options

	config    rest.Config
	tokenFile string
}

func (s *serveAction) command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Show the board in a browser, and serve the REST API and MCP",
		Long: "Serve the web board at /, the REST API under /api, and MCP at /mcp, until you\n" +
			"interrupt it. It also tidies up expired leases, as watch does.\n\n" +
			"To listen on any address other than a loopback one, it needs a bearer token,\n" +
			"from KIWI_TOKEN or --token-file.",
		Example: "  git pull-work serve\n  git pull-work serve --addr 127.0.0.1:0 --json\n  git pull-work serve --addr :3333 --token-file ~/.config/pull-work-token",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := cmdline.RefuseBlank(cmd, "addr", "token-file"); err != nil {
				return err
			}
			s.config.Token, err = readToken(s.tokenFile)
			if err != nil {
				return err
			}
			if err := secret.Withhold(s.config.Token); err != nil {
				return err
			}
			return s.serve(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&s.config.Addr, "addr", "127.0.0.1:3333", "listen on `HOST:PORT`; port 0 takes a free one")
	cmd.Flags().StringVar(&s.tokenFile, "token-file", "", "require the bearer token in `FILE` (default: KIWI_TOKEN, else none)")
	cmd.Flags().StringArrayVar(&s.config.AllowHosts, "allow-host", nil, "also answer to the host `NAME`; repeatable")
	return cmd
}

func (s *serveAction) serve(ctx context.Context) error {
	ctx, stop := untilSignalled(ctx)
	defer stop()
	host, err := workspace.NewHost(*s.options)
	if err != nil {
		return err
	}
	s.config.Warn = s.out.warnOfTrouble
	s.config.MCP, err = mcp.Handler(host, programVersion())
	if err != nil {
		return err
	}
	server, err := rest.Listen(host, s.config)
	if err != nil {
		return err
	}
	if s.out.json {
		err = writeJSON(s.out, serving{URL: server.URL(), TokenRequired: s.config.Token != ""})
	} else {
		p := s.out.printer(nil)
		p.Out.Line(tty.Plain("Serving on "), tty.Bold(server.URL()))
		err = p.Flush()
	}
	if err != nil {
		return err
	}
	return server.Serve(ctx)
}

// untilSignalled ends ctx at the first interrupt. A second one kills the process.
func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func readToken(file string) (string, error) {
	const hint = "use one line of letters, digits and punctuation, such as the output of `openssl rand -hex 32`"
	source := secret.ServeVariable
	token := os.Getenv(secret.ServeVariable)
	if file != "" {
		data, err := os.ReadFile(file)
		if err != nil {
			return "", api.Usage("cannot read --token-file: "+err.Error(), "name a file that holds the token")
		}
		source = file
		token = markdown.DecodeText(data)
	}
	token = strings.TrimSpace(token)
	switch {
	case token == "" && file != "":
		return "", api.Usage(file+" holds no token", hint)
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", api.Usage("the token in "+source+" cannot be sent in a header", hint)
	}
	return token, nil
}
