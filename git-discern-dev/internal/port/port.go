// Package port tells whether something listens on a loopback port, and what.
package port

import (
	"net"
	"strconv"
	"time"
)

// IsOpen tries both loopback addresses, since a server that is told "localhost" may take either.
func IsOpen(port int) bool {
	for _, host := range []string{"127.0.0.1", "::1"} {
		if connection, err := net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(port)), time.Second); err == nil {
			connection.Close()
			return true
		}
	}
	return false
}

// Process is one that listens.
type Process struct {
	PID     int
	Command string
}
