package record

// Version is that of every record of the first release. Our own code declares a Format for each kind.
const Version = 1

// Read is Format.Read for Version.
func Read[T any](path string) (*T, error) { return Format[T](Version).Read(path) }

// Write is Format.Write for Version.
func Write(path string, value any) error { return Format[any](Version).Write(path, value) }

// Remove is Format.Remove for Version.
func Remove(path string) error { return Format[any](Version).Remove(path) }

// ReadAll is Format.ReadAll for Version.
func ReadAll[T any](dir string) (paths []string, values []*T, failures error) {
	return Format[T](Version).ReadAll(dir)
}
