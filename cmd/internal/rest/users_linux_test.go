package rest

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"pullwork/cmd/internal/testkit"
)

// statusAsNobody sends a request from a socket that the user nobody owns.
func statusAsNobody(t *testing.T, url, request, header string) int {
	t.Helper()
	const nobody = 65534
	runtime.LockOSThread() // the id is the thread's
	defer runtime.UnlockOSThread()
	testkit.Must(t, unix.Setfsuid(nobody))
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	testkit.Must(t, unix.Setfsuid(0))
	testkit.Must(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n", request, header)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	testkit.Must(t, err)
	conn.Close() // an event stream has no end to wait for
	response.Body.Close()
	return response.StatusCode
}

func TestAnotherUserOfTheMachineNeedsAToken(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	r := twoItems(t)
	open := r.Serve()
	for _, request := range guarded {
		testkit.Same(t, request, statusAsNobody(t, open.URL, request, asA), http.StatusForbidden)
	}
	shared := r.With("KIWI_TOKEN=shared").Serve()
	testkit.Same(t, "with the token", statusAsNobody(t, shared.URL, "GET /api/kiwi/claims", "Authorization: Bearer shared"), http.StatusOK)
}
