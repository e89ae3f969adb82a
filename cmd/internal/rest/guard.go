package rest

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"pullwork/cmd/internal/rest/peer"
	"pullwork/cmd/internal/work/api"
)

// sameOrigin keeps other origins' pages out. A page cannot forge Origin, and
// one whose own name was rebound to this address still sends that name as Host.
func (s *Server) sameOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		switch {
		case !s.knowsHost(r):
			writeFailure(w, refuse(http.StatusForbidden, api.ReasonForeignHost, "this server is not named "+r.Host,
				"use the URL that it printed, or start it with --allow-host NAME"))
		case foreignOrigin(r):
			writeFailure(w, crossOrigin())
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func crossOrigin() error {
	return refuse(http.StatusForbidden, api.ReasonForeignOrigin, "a page of another origin may not use this server", "open the URL that it printed")
}

// knowsHost ignores the port, which a tunnel may change and an attacker gains nothing by.
func (s *Server) knowsHost(r *http.Request) bool {
	name := hostName(r.Host)
	if address, err := netip.ParseAddr(name); err == nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if address.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == address.Unmap() {
			return true
		}
	}
	return name == "localhost" || name != "" && slices.Contains(s.names, name)
}

func hostName(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}

// foreignOrigin allows https, for a server behind a proxy that ends TLS.
func foreignOrigin(r *http.Request) bool {
	return slices.ContainsFunc(r.Header.Values("Origin"), func(origin string) bool {
		return !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
	})
}

// otherUser is the key of a context value that is true for a connection of another of the machine's users.
type otherUser struct{}

// markOtherUsers returns a ConnContext that sets [otherUser], or nil if a token decides who may connect.
func (s *Server) markOtherUsers() func(context.Context, net.Conn) context.Context {
	judge := peer.NewJudge(s.listener)
	if judge == nil || s.config.Token != "" {
		return nil
	}
	return func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, otherUser{}, !judge.Trusts(conn))
	}
}

// private guards all that reads or changes the repository.
func (s *Server) private(next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(s.config.Token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(strings.TrimSpace(token)))
		// A browser sends no Origin for an image or a link, but says where it is from.
		switch site := r.Header.Get("Sec-Fetch-Site"); {
		case site != "" && site != "same-origin" && site != "none":
			writeFailure(w, crossOrigin())
		case r.Context().Value(otherUser{}) == true:
			writeFailure(w, refuse(http.StatusForbidden, api.ReasonOtherUser, "another user of this machine started this server",
				"to share it, have them start it with --token-file, and give you the token"))
		case s.config.Token != "" && (!strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1):
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeFailure(w, refuse(http.StatusUnauthorized, api.ReasonUnauthorized, "this server needs its token", "send `Authorization: Bearer TOKEN`"))
		default:
			http.MaxBytesHandler(next, largestBody).ServeHTTP(w, r)
		}
	})
}
