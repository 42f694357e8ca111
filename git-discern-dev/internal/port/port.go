// Package port tells whether something listens on a loopback port, and what.
package port

import (
	"errors"
	"net"
	"strconv"
	"syscall"
	"time"
)

// IsOpen tries both loopback addresses, since a server that is told "localhost" may take either.
func IsOpen(port int) bool {
	for _, host := range []string{"127.0.0.1", "::1"} {
		address := net.JoinHostPort(host, strconv.Itoa(port))
		if connection, err := net.DialTimeout("tcp", address, time.Second); err == nil {
			connection.Close()
			return true
		}
	}
	return false
}

// IsTaken reports a port that something listens on. It binds, since to connect would disturb a stranger,
// such as a debugger that takes one client. macOS lets a bind pass a listener on another address, so it tries all four.
func IsTaken(port int) bool {
	return isBound(syscall.AF_INET, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}) ||
		isBound(syscall.AF_INET, &syscall.SockaddrInet4{Port: port}) ||
		isBound(syscall.AF_INET6, &syscall.SockaddrInet6{Port: port, Addr: [16]byte{15: 1}}) ||
		isBound(syscall.AF_INET6, &syscall.SockaddrInet6{Port: port})
}

func isBound(family int, address syscall.Sockaddr) bool {
	socket, err := syscall.Socket(family, syscall.SOCK_STREAM, 0)
	if err != nil {
		return false
	}
	defer syscall.Close(socket)
	// Without this, the closed connections of a server that has just stopped would count.
	_ = syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1)
	return errors.Is(syscall.Bind(socket, address), syscall.EADDRINUSE)
}

// Process is one that listens.
type Process struct {
	PID     int
	Command string
}
