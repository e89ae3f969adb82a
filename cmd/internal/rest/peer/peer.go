// Package peer tells whether the other end of a loopback connection belongs to this process's user.
package peer

import (
	"errors"
	"net"
	"net/netip"
	"os"
)

var errNoSocket = errors.New("this machine has no such socket")

// A lookup returns the user who owns the socket that is at local and connected to remote.
// A listening socket has the zero remote.
type lookup func(local, remote netip.AddrPort) (uid int, err error)

// A Judge tells who connects to one listener.
type Judge struct {
	owner lookup
	self  int
}

// NewJudge returns nil where the system does not say who owns a socket.
func NewJudge(listener *net.TCPListener) *Judge {
	_, err := ownerOf(addressOf(listener.Addr()), netip.AddrPort{})
	if err != nil {
		return nil
	}
	return &Judge{owner: ownerOf, self: os.Geteuid()}
}

// Trusts reports whether this process's user, or root, made the connection. Ask as soon as it is accepted.
func (j *Judge) Trusts(conn net.Conn) bool {
	return j.trusts(addressOf(conn.LocalAddr()), addressOf(conn.RemoteAddr()))
}

func (j *Judge) trusts(here, there netip.AddrPort) bool {
	uid, err := j.owner(there, here)
	if errors.Is(err, errNoSocket) {
		// Either the connection was forwarded from outside, as from Windows into WSL, or its
		// maker has reset it. A reset ends this side too, but may leave a request to be read.
		_, err = j.owner(here, there)
		return err == nil
	}
	return err == nil && (uid == j.self || uid == 0)
}

func addressOf(address net.Addr) netip.AddrPort {
	tcp, _ := address.(*net.TCPAddr) // nil gives the zero address
	at := tcp.AddrPort()
	return netip.AddrPortFrom(at.Addr().Unmap(), at.Port())
}
