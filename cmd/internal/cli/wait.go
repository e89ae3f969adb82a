package cli

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/watch"
	"pullwork/cmd/internal/work/api"
)

// patience is the value of --wait: how long to wait for an item.
type patience time.Duration

const forever = "forever"

// paceFlags are the flags that say whether, and when, a pass takes anything.
func paceFlags(flags *pflag.FlagSet, req *api.NextRequest, wait *patience) {
	flags.BoolVar(&req.DryRun, "dry-run", false, "say what would be taken, and change nothing")
	flags.Var(wait, "wait", "block until an item can be taken, for at most `DURATION`")
	flags.Lookup("wait").NoOptDefVal = forever
}

func (*patience) Type() string { return "duration" }

func (p *patience) String() string {
	if *p == 0 {
		return ""
	}
	return time.Duration(*p).String()
}

func (p *patience) Set(text string) error {
	limit, err := config.ParseDuration(text)
	if text == forever {
		limit = watch.Forever
	} else if err != nil || limit < 0 {
		return errors.New("write a duration such as 90s, 10m or 2h")
	}
	*p = patience(limit)
	return nil
}

// explain recognizes `--wait 10m`, which names an item called 10m.
func (p *patience) explain(err error, items []string) error {
	if time.Duration(*p) != watch.Forever || api.AsError(err).Kind != api.NotFound {
		return err
	}
	for _, item := range items {
		if _, notDuration := config.ParseDuration(item); notDuration == nil {
			return api.Usage("--wait takes its duration after an equals sign", "write --wait="+item)
		}
	}
	return err
}

func (a *app) sayWaiting(why *api.Selection) {
	if !a.json {
		a.aside(func(p *tty.Printer) { p.Remark(tty.Dim, "waiting", why.Message) })
	}
}

// A limit is the value of a flag that bounds a command's time.
type limit time.Duration

func (*limit) Type() string { return "duration" }

func (l *limit) String() string { return (*patience)(l).String() }

func (l *limit) Set(text string) error {
	span, err := config.ParseDuration(text)
	if err != nil || span <= 0 {
		return errors.New("write a duration such as 90s, 10m or 2h")
	}
	*l = limit(span)
	return nil
}
