package cmdline

import (
	"errors"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/watch"
	"pullwork/cmd/internal/work/api"
)

// Patience is the value of --wait: how long to wait for an item.
type Patience time.Duration

// NoLimit is the value of a bare --wait.
const NoLimit = "forever"

// Type implements [pflag.Value].
func (*Patience) Type() string { return "duration" }

// String implements [pflag.Value].
func (p *Patience) String() string {
	if *p == 0 {
		return ""
	}
	return time.Duration(*p).String()
}

// Set implements [pflag.Value].
func (p *Patience) Set(text string) error {
	limit, err := config.ParseDuration(text)
	if text == NoLimit {
		limit = watch.Forever
	} else if err != nil || limit < 0 {
		return errors.New("write a duration such as 90s, 10m or 2h")
	}
	*p = Patience(limit)
	return nil
}

// Explain recognizes `--wait 10m`, which names an item called 10m.
func (p *Patience) Explain(err error, items []string) error {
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

// A Limit is the value of a flag that bounds a command's time. It is negative for "off".
type Limit time.Duration

// Type implements [pflag.Value].
func (*Limit) Type() string { return "duration" }

// String implements [pflag.Value].
func (l *Limit) String() string { return (*Patience)(l).String() }

// Set implements [pflag.Value].
func (l *Limit) Set(text string) error {
	if config.IsOff(text) {
		*l = -1
		return nil
	}
	span, err := config.ParseDuration(text)
	if err != nil || span <= 0 {
		return errors.New("write a duration such as 90s, 10m or 2h, or off")
	}
	*l = Limit(span)
	return nil
}
