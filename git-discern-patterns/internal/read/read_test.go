package read

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestChunksKeepEveryLineWhole(t *testing.T) {
	for _, content := range []string{"", "\n", "one", "one\n\ntwo\r\nthree\n",
		"a\n" + strings.Repeat("long", 5000) + "\ntorn"} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		file, _ := os.Open(path)
		for size := int64(1); size < 20; size++ {
			chunks, err := splitIntoChunks(file, size)
			whole := ""
			for _, chunk := range chunks {
				if whole != "" && !strings.HasSuffix(whole, "\n") {
					t.Errorf("a chunk of size %d ends at byte %d of %.20q", size, len(whole), content)
				}
				part, _ := io.ReadAll(chunk)
				whole += string(part)
			}
			if err != nil || whole != content {
				t.Errorf("sections of size %d make %.20q of %.20q: %v", size, whole, content, err)
			}
		}
		file.Close()
	}
}

func TestSince(t *testing.T) {
	now := time.Date(2026, 3, 15, 12, 0, 0, 0, time.UTC)
	for value, want := range map[string]string{
		"2026-03-01": "2026-03-01 00:00:00", "2026-02": "2026-02-01 00:00:00",
		"2026-03-01T09:00:00+02:00": "2026-03-01 07:00:00",
		"3d":                        "2026-03-12 12:00:00", "2w": "2026-03-01 12:00:00",
		"": "", "01/02/2026": "", "2026-02-30": "", "yesterday": "", "3": "", "-3d": "",
	} {
		since, err := ParseSince(value, now)
		if (err != nil) != (want == "") || err == nil && since.Format(time.DateTime) != want {
			t.Errorf("%q: %v, %v", value, since, err)
		}
	}
}
