//go:build !linux

package peer

import (
	"errors"
	"net/netip"
)

func ownerOf(_, _ netip.AddrPort) (int, error) { return 0, errors.ErrUnsupported }
