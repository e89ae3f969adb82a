package process

// ForgoAdoption has a guard work as it must on macOS.
func ForgoAdoption() { adoptOrphans = func() bool { return false } }
