package cli

import (
	"fmt"
	"time"
)

// showProgress puts a ticking line on a terminal once work has taken a second.
// The function that it returns takes the line away.
func (a *app) showProgress(command string) (done func()) {
	if _, ok := terminalWidth(a.stderr); !ok {
		return func() {}
	}
	stop := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for seconds := 1; ; seconds++ {
			select {
			case <-ticker.C:
				_, _ = fmt.Fprintf(a.stderr, "\r%s: working, %ds", command, seconds)
			case <-stop:
				if seconds > 1 {
					_, _ = fmt.Fprint(a.stderr, "\r\x1b[K")
				}
				return
			}
		}
	}()
	return func() { close(stop); <-stopped }
}
