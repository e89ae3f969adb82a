package peer

import (
	"net"
	"net/netip"
	"os"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// connected returns a judge and the two ends of a real connection to its listener.
func connected(t *testing.T, host string) (judge *Judge, client *net.TCPConn, server net.Conn) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(host)})
	if err != nil {
		t.Skip("this machine cannot listen on", host)
	}
	t.Cleanup(func() { listener.Close() })
	client, err = net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(addressOf(listener.Addr())))
	testkit.Must(t, err)
	t.Cleanup(func() { client.Close() })
	server, err = listener.Accept()
	testkit.Must(t, err)
	t.Cleanup(func() { server.Close() })
	judge = NewJudge(listener)
	if judge == nil {
		t.Skip("this kernel does not say who owns a socket")
	}
	return judge, client, server
}

func TestAConnectionIsTrustedOnlyWhileItsMakerIsKnown(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*net.TCPConn)
		want bool
	}{
		"open":        {func(*net.TCPConn) {}, true},
		"half closed": {func(c *net.TCPConn) { _ = c.CloseWrite() }, true},
		"closed":      {func(c *net.TCPConn) { c.Close() }, false},
		"reset":       {func(c *net.TCPConn) { _ = c.SetLinger(0); c.Close() }, false},
	} {
		for _, host := range []string{"127.0.0.1", "::1"} {
			t.Run(name+" "+host, func(t *testing.T) {
				judge, client, server := connected(t, host)
				c.end(client)
				if name != "open" {
					_, _ = server.Read(make([]byte, 1)) // until the end has arrived
				}
				testkit.Same(t, "trusted", judge.Trusts(server), c.want)
			})
		}
	}
}

func TestTheKernelNamesTheOwner(t *testing.T) {
	_, client, _ := connected(t, "127.0.0.1")
	uid, err := ownerOf(addressOf(client.LocalAddr()), addressOf(client.RemoteAddr()))
	testkit.Must(t, err)
	testkit.Same(t, "the owner", uid, os.Geteuid())
}

func TestOnlyTheUserRootAndForwardedConnectionsAreTrusted(t *testing.T) {
	const self, other, forwarded = 1000, 1001, -1
	here := netip.MustParseAddrPort("127.0.0.1:3333")
	there := netip.MustParseAddrPort("127.0.0.1:50000")
	for maker, want := range map[int]bool{self: true, 0: true, forwarded: true, other: false} {
		judge := Judge{self: self, owner: func(local, _ netip.AddrPort) (int, error) {
			if local == here {
				return self, nil
			}
			if maker == forwarded {
				return 0, errNoSocket
			}
			return maker, nil
		}}
		if got := judge.trusts(here, there); got != want {
			t.Errorf("a connection of user %d is trusted: %t", maker, got)
		}
	}
}
