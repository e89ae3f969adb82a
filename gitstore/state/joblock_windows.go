package state

import "os"

// ShareGuard returns no file, since a lock on Windows ends with the process that took it.
func (l *Lock) ShareGuard() (file *os.File, release func()) { return nil, func() {} }
