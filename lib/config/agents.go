package config

// Agent is one [agents.NAME]: how to start a coding agent. A list that the file omits is nil.
type Agent struct {
	Name    string
	Command []string
	// Prompt is added to Command to pass a brief, and Continue to go on with the last conversation.
	Prompt, Continue []string
}

// readAgentNames reads [project].agents. Earlier releases took any value there, so one of another type is no error.
func (c *Config) readAgentNames(project *table) {
	if _, ok := asList(project.value("agents")); ok || !project.has("agents") {
		project.list("agents", &c.AgentNames)
	} else {
		project.ignore("agents")
	}
}

func (c *Config) readAgents(root *table) {
	if root.has("agents") && !root.isTable("agents") {
		return
	}
	agents := root.table("agents")
	for _, name := range agents.names() {
		if !agents.isTable(name) {
			agents.ignore(name)
			continue
		}
		t, agent := agents.table(name), Agent{Name: name}
		t.list("command", &agent.Command)
		t.list("prompt", &agent.Prompt)
		t.list("continue", &agent.Continue)
		c.Agents = append(c.Agents, agent)
	}
}
