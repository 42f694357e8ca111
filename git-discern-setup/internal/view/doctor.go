package view

import (
	"fmt"
	"strings"

	"git-discern/git-discern-setup/internal/doctor"
	"git-discern/lib/page"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type doctorData struct {
	Checks []doctor.Check `json:"checks"`
}

var statusTones = map[string]page.Tone{doctor.Warn: page.Warn, doctor.Fail: page.Bad}

// Doctor lists the checks. If one has failed, the fixes are left to the error that follows the report.
func Doctor(checks []doctor.Check) verb.Report {
	report := verb.Report{Data: doctorData{checks}, Message: "No problems."}
	switch fixes := doctor.Fixes(checks); {
	case doctor.Failure(checks) != nil:
		report.Message = text.Count(len(fixes), "problem") + "."
	case len(fixes) > 0:
		report.Message, report.Hints = "No failures, and "+text.Count(len(fixes), "warning")+".", fixes
	}
	report.Render = func(p *page.Page) {
		p.Title("Doctor: " + strings.ToLower(strings.TrimSuffix(report.Message, ".")))
		var fields []page.Field
		for _, check := range checks {
			label := fmt.Sprintf("%-4s %s", check.Status, check.Name)
			fields = append(fields, page.Field{Label: label, Value: check.Detail, Tone: statusTones[check.Status]})
		}
		p.Fields(fields...)
		p.Hints("To fix", report.Hints)
	}
	return report
}
