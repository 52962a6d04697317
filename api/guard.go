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
		if err := s.admit(c.Request()); err != nil {
			return err
		}
		return next(c)
	}
}

func (s *server) admit(r *http.Request) error {
	if !s.ownsHost(r.Host) {
		const advice = "the Host %q is not this service's; if a proxy offers it under that name, add it to --public-hosts"
		return fault.New(fault.Forbidden, advice, r.Host)
	}
	// A signed address is made for other sites' pages, and its action checks the signature.
	if isSigned(r) {
		return nil
	}
	if s.isFromOtherSite(r) {
		return fault.New(fault.Forbidden, "requests from other sites' pages are refused")
	}
	if !needsToken(r) {
		return nil
	}

	if subtle.ConstantTimeCompare([]byte(tokenOf(r)), []byte(s.token)) != 1 {
		return fault.New(fault.Unauthorized, "send the token as Authorization: Bearer; `sightline token` shows it")
	}
	return s.service.Settings.Meets(r.Header.Get(config.ExpectHeader))
}

func needsToken(r *http.Request) bool {
	isUnder := func(prefix string) bool { return strings.HasPrefix(r.URL.Path, prefix) }
	return slices.ContainsFunc([]string{"/v1", "/mcp", "/metrics"}, isUnder)
}

func isSigned(r *http.Request) bool {
	return r.Method == http.MethodGet && r.URL.Path == "/v1/screenshot" && r.URL.Query().Has("signature")
}

func (s *server) isFromOtherSite(r *http.Request) bool {
	// No web page can send this origin. An extension still needs the token, which the person gives it.
	if needsToken(r) && strings.HasPrefix(r.Header.Get("Origin"), "chrome-extension://") {
		return false
	}
	if !s.ownsOrigin(r) {
		return true
	}
	if slices.Contains([]string{"", "same-origin", "none"}, r.Header.Get("Sec-Fetch-Site")) {
		return false
	}

	followsLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Mode") == "navigate"
	return needsToken(r) || !followsLink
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
	if netpolicy.IsLoopbackHost(host) || s.isPublic(hostPort) {
		return true
	}
	if s.service.Settings.Local() {
		return false
	}
	listening, _, _ := net.SplitHostPort(s.service.Settings.Listen)
	return net.ParseIP(host) != nil || host == listening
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
