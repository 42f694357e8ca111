package checks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/proof"
	"git-discern/lib/scope"
)

// StopMode is the mode of a checkpoint that holds the gate until it is answered.
const StopMode = "stop"

// Checkpoints are those of a config, each with its scope resolved into paths.
func Checkpoints(c *config.Config) []config.Checkpoint {
	checkpoints := slices.Clone(c.Checkpoints)
	for i, checkpoint := range checkpoints {
		for _, s := range c.Scopes {
			if s.Name == checkpoint.Scope {
				checkpoints[i].Paths = slices.Concat(checkpoint.Paths, s.Paths)
			}
		}
	}
	return checkpoints
}

// Content identifies what each changed path holds after the change.
func Content(files []git.TreeChange) map[string]string {
	content := map[string]string{}
	for _, file := range files {
		content[file.Path] = file.New.Mode + " " + file.New.ID
	}
	return content
}

// Ask words a checkpoint's question about a change, and lists the paths that set it off. If there are none,
// it is not asked. A checkpoint without paths is about any change.
func Ask(checkpoint config.Checkpoint, content map[string]string) (question proof.Answer, files []string) {
	var listing []byte
	for _, path := range slices.Sorted(maps.Keys(content)) {
		if len(checkpoint.Paths) == 0 || scope.MatchAny(checkpoint.Paths, path) {
			files = append(files, path)
			listing = append(listing, path+"\x00"+content[path]+"\x00"...)
		}
	}
	return proof.Answer{
		ID:         checkpoint.Name,
		Question:   cmp.Or(strings.TrimSpace(checkpoint.Question), "Has this been reviewed?"),
		Definition: digest(checkpoint.Question, checkpoint.Paths),
		Subject:    digest(listing),
	}, files
}

// digest is part of the stored format: another would void every answer.
func digest(values ...any) string {
	// Strings and bytes always encode.
	encoded, _ := json.Marshal(values)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:12])
}
