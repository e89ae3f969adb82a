package worktree

import (
	"os"
	"strconv"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/checkout"
)

// LandingLock names the lock, in the state folder "landing", that lets one landing run at a time in a clone. It covers the stations.
const LandingLock = "land"

// StationCheckout is where a landing's station with a number, from 0, runs its commands.
func StationCheckout(ws *workspace.Workspace, number int) checkout.Checkout {
	suffix := ""
	if number > 0 {
		suffix = "-" + strconv.Itoa(number)
	}
	return checkout.Checkout{
		Dir:       ws.PrivateFolder("land") + suffix,
		GitDir:    ws.Repo.State().Folder("landing/git" + suffix).Path,
		CommonDir: ws.Repo.CommonDir,
	}
}

// removeSpareStations removes the checkouts beyond those that config land.checks asks for, unless a landing is under way.
func removeSpareStations(ws *workspace.Workspace, dryRun bool) ([]Workplace, error) {
	var spare []checkout.Checkout
	for number := max(1, ws.Config.Land.Checks); number < config.MostChecks; number++ {
		station := StationCheckout(ws, number)
		if _, err := os.Lstat(station.Dir); err == nil {
			spare = append(spare, station)
		}
	}
	if len(spare) == 0 {
		return nil, nil
	}
	lock, err := ws.Repo.State().Folder("landing").TryLock(LandingLock)
	if err != nil {
		return nil, err
	}
	if lock != nil {
		defer lock.Unlock()
	}
	var places []Workplace
	for _, station := range spare {
		place := Workplace{Worktree: station.Dir}
		if lock == nil {
			place.Reason = api.ReasonWorktreeInUse
			place.Message = "a landing is under way, and may run checks in it"
		} else if !dryRun {
			if err := station.Remove(); err != nil {
				place.Reason = api.ReasonNotVerified
				place.Message = err.Error()
			}
		}
		places = append(places, place)
	}
	return places, nil
}
