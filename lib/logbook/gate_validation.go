package logbook

// Validation lets a reader tell whether two runs checked the same files in the
// same way. Its digests are keyed, so they confirm no guess at a file or a command.
type Validation struct {
	Version   int                 `json:"version"`
	State     ValidationState     `json:"state"`
	Execution ValidationExecution `json:"execution"`
}

// ValidationState is the checkout as the checks found it.
type ValidationState struct {
	Version    int    `json:"version"`
	Complete   bool   `json:"complete"`
	Capture    string `json:"capture"`
	ElapsedMS  int64  `json:"elapsed_ms"`
	Digest     string `json:"digest,omitempty"`
	Components struct {
		Head       string `json:"head,omitempty"`
		Index      string `json:"index,omitempty"`
		Tracked    string `json:"tracked,omitempty"`
		Untracked  string `json:"untracked,omitempty"`
		Submodules string `json:"submodules,omitempty"`
	} `json:"components"`
	Counts struct {
		IndexEntries int `json:"index_entries"`
		// TrackedPaths are those that differ from HEAD.
		TrackedPaths   int `json:"tracked_paths"`
		UntrackedPaths int `json:"untracked_paths"`
		Submodules     int `json:"submodules"`
	} `json:"counts"`
	Bytes struct {
		IndexManifest    int64 `json:"index_manifest"`
		TrackedContent   int64 `json:"tracked_content"`
		UntrackedContent int64 `json:"untracked_content"`
	} `json:"bytes"`
	Incomplete []ValidationGap `json:"incomplete,omitempty"`
	Exclusions []string        `json:"exclusions"`
}

// ValidationExecution is how the checks ran.
type ValidationExecution struct {
	Version      int             `json:"version"`
	Complete     bool            `json:"complete"`
	Mode         string          `json:"mode"`
	Writer       string          `json:"writer"`
	ConfigDigest string          `json:"config_digest,omitempty"`
	SetupDigest  string          `json:"setup_digest,omitempty"`
	Incomplete   []ValidationGap `json:"incomplete,omitempty"`
	Jobs         []ValidationJob `json:"jobs"`
}

// ValidationJob is one job of the check or test stage.
type ValidationJob struct {
	ID                 string `json:"id"`
	Stage              string `json:"stage"`
	Kind               string `json:"kind"`
	DefinitionDigest   string `json:"definition_digest,omitempty"`
	Outcome            string `json:"outcome"`
	ConcurrentSiblings bool   `json:"concurrent_siblings"`
}

// ValidationGap says why evidence is incomplete.
type ValidationGap struct {
	Category string `json:"category"`
	Reason   string `json:"reason"`
}
