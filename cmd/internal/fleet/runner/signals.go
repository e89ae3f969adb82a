package runner

import (
	"os"
	"time"

	"pullwork/cmd/internal/process"
)

// relay passes signals on to the commands, and stops the run at one that terminates.
func (f *fleet) relay(signals <-chan os.Signal) {
	for sig := range signals {
		f.mu.Lock()
		again := f.interrupt != nil
		if process.Terminates(sig) {
			f.interrupt = sig
			f.stop()
		}
		for p := range f.running {
			if f.Land != nil && process.Terminates(sig) && !again {
				go f.stopCommand(p) // nobody may be there to press Ctrl-C again
			} else {
				p.Signal(sig)
			}
		}
		f.mu.Unlock()
	}
}

func (f *fleet) interrupted() os.Signal {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.interrupt
}

// lastWords is how long a client that is being stopped gets to report what it has used.
const lastWords = 1500 * time.Millisecond

// stopCommand ends a command and all that it started. A client first gets the signal at which it still reports what it has used.
func (f *fleet) stopCommand(p *process.Process) {
	if f.Agent != nil && f.Agent.StopSignal() != nil {
		p.Signal(f.Agent.StopSignal())
		select {
		case <-p.Ended():
		case <-time.After(lastWords):
		}
	}
	p.Stop()
}
