package tty

import (
	"fmt"
	"io"
	"time"
)

// ShowProgress puts a ticking line on a terminal once work has taken a second.
// The function that it returns takes the line away.
func ShowProgress(stderr io.Writer, command string) (done func()) {
	if !IsTerminal(stderr) {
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
				_, _ = fmt.Fprintf(stderr, "\r%s: working, %ds", command, seconds)
			case <-stop:
				if seconds > 1 {
					_, _ = fmt.Fprint(stderr, "\r\x1b[K")
				}
				return
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}
