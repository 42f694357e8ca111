package main

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"git-discern/lib/result"
)

// loopback looks no name up: what a resolver says today, it need not say tomorrow.
func loopback(host string) (netip.Addr, bool) {
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	address, err := netip.ParseAddr(host)
	return address.Unmap(), err == nil && address.IsLoopback()
}

func listenAddress(listen string) (netip.AddrPort, error) {
	refuse := func(problem string) (netip.AddrPort, error) {
		return netip.AddrPort{}, result.Errorf(result.InvalidValue, "--listen cannot be %q: %s", listen, problem).
			Hint("Give 127.0.0.1, [::1] or localhost, and a port. Port 0 is any free one.",
				"git discern serve http --listen 127.0.0.1:0")
	}
	host, port, err := net.SplitHostPort(listen)
	if err != nil {
		return refuse("it is not HOST:PORT")
	}
	address, ok := loopback(host)
	if !ok {
		return refuse("the server asks for no password, so it listens on loopback only")
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return refuse("a port is a number from 0 to 65535")
	}
	return netip.AddrPortFrom(address, uint16(number)), nil
}

// refuseForeign keeps out web pages, which can reach loopback through the user's
// browser: by a name of their own that resolves to it, or from their own origin.
// The Host's port is not compared, since a tunnel changes it.
func refuseForeign(request *http.Request) error {
	var header, value string
	_, local := loopback((&url.URL{Host: request.Host}).Hostname())
	switch origin, site := request.Header.Get("Origin"), request.Header.Get("Sec-Fetch-Site"); {
	case !local:
		header, value = "Host", request.Host
	case origin != "" && !strings.EqualFold(origin, "http://"+request.Host):
		header, value = "Origin", origin
	case site == "cross-site" || site == "same-site":
		// A page's images and scripts are fetched with no Origin.
		header, value = "Sec-Fetch-Site", site
	default:
		return nil
	}
	return result.Errorf(forbidden, "a request with the %s %.80q is refused", header, value).
		Hint("Ask at the address that the server printed, from a program and not from a web page.", "")
}
