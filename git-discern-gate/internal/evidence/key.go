package evidence

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// hmacKey is private to the repository, so that a digest in the logbook confirms no guess at a file or a command.
type hmacKey []byte

func (k hmacKey) start(domain string) hash.Hash {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(domain + "\x00"))
	return mac
}

func finish(mac hash.Hash) string { return hex.EncodeToString(mac.Sum(nil)[:16]) }

func (k hmacKey) digest(domain, content string) string {
	mac := k.start(domain)
	_, _ = io.WriteString(mac, content)
	return finish(mac)
}

const keySize = 32

// loadKey makes the repository's key on first use, and trusts only a private, regular file.
func loadKey(stateDir string) (hmacKey, error) {
	path := filepath.Join(stateDir, "validation-hmac-key")
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		createKey(path)
		info, err = os.Lstat(path)
	}
	if err != nil || info.Mode() != 0o600 || info.Size() < keySize || info.Size() > 1024 {
		return nil, fs.ErrInvalid
	}
	return os.ReadFile(path)
}

// createKey links a finished file into place, so that of two first runs both get the winner's key.
func createKey(path string) {
	file, err := os.CreateTemp(filepath.Dir(path), ".key")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	key := make([]byte, keySize)
	rand.Read(key)
	_, writeErr := file.Write(key)
	syncErr := file.Sync()
	closeErr := file.Close()
	if errors.Join(writeErr, syncErr, closeErr) == nil {
		_ = os.Link(file.Name(), path)
	}
}
