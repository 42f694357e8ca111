package checks

import (
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Refusal is what the gate answers to a config that it could follow only by checking less than
// is asked for. It is nil if the gate takes the config.
func Refusal(c *config.Config) *result.Error {
	if len(c.Unenforced) == 0 {
		return nil
	}
	lines := []string{"the gate would check less than discern.toml asks for"}
	for _, issue := range c.Unenforced {
		lines = append(lines, issue.In(c.Path))
	}
	refusal := result.Errorf(result.InvalidConfig, "%s", strings.Join(lines, "\n"))
	refusal.Data = struct {
		Issues []config.Issue `json:"issues"`
	}{c.Unenforced}
	return refusal.Hint("Mend those lines.", text.Command("cat", "-n", c.Path))
}
