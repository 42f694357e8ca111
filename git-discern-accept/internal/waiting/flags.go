package waiting

// Flags are for a command that we print, which must not land a task otherwise than the user has asked.
func (m Manner) Flags() (flags []string) {
	if m.Strategy != "" {
		flags = append(flags, "--strategy="+m.Strategy)
	}
	if m.Message != "" {
		flags = append(flags, "--message="+m.Message)
	}
	if m.StopProcesses {
		flags = append(flags, "--stop-processes")
	}
	return flags
}
