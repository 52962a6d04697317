package api

import (
	"crypto/subtle"
	"encoding/base64"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
)

// A browser cannot put a header on a WebSocket, so there the token travels as a subprotocol with this prefix.
const tokenProtocol = "token."

// guard refuses what another site or another user could send. There are no cookies: a cookie for this host
// would also go to every app on its other ports.
func (s *server) guard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		private := slices.ContainsFunc(
			[]string{"/v1", "/mcp", "/metrics"},
			func(prefix string) bool { return strings.HasPrefix(r.URL.Path, prefix) },
		)
		site := r.Header.Get("Sec-Fetch-Site")
		followsLink := !private && r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Mode") == "navigate"
		// No web page can send this origin. An extension still needs the token, which the person gives it.
		isExtension := private && strings.HasPrefix(r.Header.Get("Origin"), "chrome-extension://")
		switch {
		case !s.ownsHost(r.Host):
			return fault.New(
				fault.Forbidden,
				"the Host %q is not this service's; if a proxy offers it under that name, add it to --public-hosts",
				r.Host,
			)
		case isSigned(r): // made for other sites' pages; the action checks the signature
		case !isExtension && (!s.ownsOrigin(r) || site != "" && site != "same-origin" && site != "none" && !followsLink):
			return fault.New(fault.Forbidden, "requests from other sites' pages are refused")
		case private && subtle.ConstantTimeCompare([]byte(tokenOf(r)), []byte(s.token)) != 1:
			return fault.New(fault.Unauthorized, "send the token as Authorization: Bearer; `sightline token` shows it")
		}
		if expected := r.Header.Get(config.ExpectHeader); private && !isSigned(r) {
			if err := s.service.Settings.Meets(expected); err != nil {
				return err
			}
		}
		return next(c)
	}
}

func (s *server) isPublic(hostPort string) bool {
	address := url.URL{Host: hostPort}
	port, _ := strconv.Atoi(address.Port())
	return slices.ContainsFunc(
		s.publicHosts,
		func(p netpolicy.Pattern) bool { return p.Matches(address.Hostname(), port) },
	)
}

// ownsHost stops DNS rebinding, which needs a name. So a service that listens beyond loopback answers to any address.
func (s *server) ownsHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	listening, _, _ := net.SplitHostPort(s.service.Settings.Listen)
	return netpolicy.IsLoopbackHost(host) || s.isPublic(hostPort) ||
		!s.service.Settings.Local() && (net.ParseIP(host) != nil || host == listening)
}

func (s *server) ownsOrigin(r *http.Request) bool {
	if r.Header.Get("Origin") == "" {
		return true
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && origin.Host != "" && (strings.EqualFold(origin.Host, r.Host) || s.isPublic(origin.Host))
}

func tokenOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	for protocol := range strings.SplitSeq(r.Header.Get("Sec-WebSocket-Protocol"), ",") {
		if encoded, ok := strings.CutPrefix(strings.TrimSpace(protocol), tokenProtocol); ok {
			token, _ := base64.RawURLEncoding.DecodeString(encoded)
			return string(token)
		}
	}
	return ""
}
