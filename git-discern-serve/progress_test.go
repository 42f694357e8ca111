package main

import (
	"fmt"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []string
		p := newProgress(func(count int, message string) { got = append(got, fmt.Sprint(count, " ", message)) })
		write := func(s string) { _, _ = io.WriteString(p, s) }
		write("lint: sta")
		write("rted\r\n\nwarning: slow\n")
		time.Sleep(5 * time.Second)
		write("test: started\n")
		time.Sleep(21 * time.Second)
		write("no newline")
		p.finish()
		time.Sleep(time.Minute)

		expected := []string{"1 lint: started", "2 warning: slow", "3 test: started", "4 still running after 15s", "5 still running after 25s", "6 no newline"}
		if !slices.Equal(got, expected) {
			t.Errorf("got %q", got)
		}
	})
}
