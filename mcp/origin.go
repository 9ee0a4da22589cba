package mcp

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// originCheck keeps web pages from reaching the server through a visitor's browser.
type originCheck struct {
	publicHost string
	crossSite  *http.CrossOriginProtection
}

func newOriginCheck(publicURL string) (*originCheck, error) {
	c := &originCheck{crossSite: http.NewCrossOriginProtection()}
	if publicURL == "" {
		return c, nil
	}
	public, err := url.Parse(publicURL)
	if err != nil || public.Hostname() == "" || public.Scheme != "http" && public.Scheme != "https" || public.User != nil || strings.ContainsAny(publicURL, "?#") {
		return nil, fmt.Errorf("the public URL must be like https://mcp.example.com, not %q", publicURL)
	}
	c.publicHost = public.Hostname()
	return c, c.crossSite.AddTrustedOrigin(public.Scheme + "://" + public.Host)
}

func (c *originCheck) check(r *http.Request) error {
	// A foreign name that leads to a loopback address is DNS rebinding, or a proxy that we were not told of.
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if host := (&url.URL{Host: r.Host}).Hostname(); local != nil && local.IP.IsLoopback() && !c.knows(host) {
		return fmt.Errorf("the server does not answer to the host %.100q; behind a reverse proxy, give it its public URL", host)
	}
	return c.crossSite.Check(r)
}

func (c *originCheck) knows(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true // only a name can be rebound
	}
	return strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, c.publicHost)
}
