package view

import (
	"git-discern/git-discern-setup/internal/releases"
	"git-discern/lib/page"
	"git-discern/lib/release"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// ReleasesData is the result of `releases`. It has a URL or else an Installation.
type ReleasesData struct {
	Version      string                 `json:"version"`
	URL          string                 `json:"url,omitempty"`
	Opened       bool                   `json:"opened"`
	Installation *releases.Installation `json:"installation,omitempty"`
}

// ReleaseNotes gives the address, whether or not a browser has it too.
func ReleaseNotes(data ReleasesData) verb.Report {
	lead := "No browser opened. Read the release notes at"
	if data.Opened {
		lead = "Your browser has the release notes, from"
	}
	running := "This is git discern " + data.Version + "."
	return verb.Report{Data: data, Message: lead + " " + data.URL, Render: func(p *page.Page) {
		p.Text(page.Normal, running+" "+lead+":")
		// An address that is wrapped cannot be copied.
		p.Verbatim(data.URL)
	}}
}

// ReleaseNotesPreview is the report of a dry run.
func ReleaseNotesPreview(data ReleasesData, actions []verb.Action) verb.Report {
	report := verb.Preview("Open the release notes", actions)
	report.Data, report.Message = data, "The release notes are at "+data.URL
	return report
}

// Installed is for a copy that knows of no release notes.
func Installed(version string, found releases.Installation) verb.Report {
	var origin, update string
	switch found.Method {
	case releases.Package:
		origin, update = "installed from the Debian package", "install a newer package"
	case releases.Source:
		origin, update = "built from the sources in "+found.Path, "get newer sources and run make there"
	case releases.Prefix:
		origin = "installed into " + found.Path + " by make install or from an archive"
		update = "install a newer one there in the same way"
	default:
		origin, update = "copied into "+found.Path, "replace the executables there"
	}
	message := "This is git discern " + version + ", " + origin + ". It has no address for release notes; to update, " +
		update + "."
	hints := []result.Hint{{
		ID: "releases-address", Text: "If you know where its release notes are, set git's " + release.AddressKey + ".",
	}}
	return verb.Report{
		Data: ReleasesData{Version: version, Installation: &found}, Message: message, Hints: hints,
		Render: func(p *page.Page) {
			p.Text(page.Normal, message)
			p.Text(page.Dim, hints[0].Text)
		},
	}
}
