package screen

import "fmt"

// Pager shows a window of a text that may be longer than the screen.
type Pager struct {
	// Tail keeps the window at the end of the text, as that grows. Scrolling up turns it off.
	Tail bool

	lines, wrapped Lines
	width, height  int
	top            int
}

// Set replaces the text, and keeps the window where it is.
func (p *Pager) Set(lines Lines) { p.lines, p.wrapped = lines, nil }

// View draws the window. A short text gives fewer rows than the height.
func (p *Pager) View(width, height int) []string {
	if p.wrapped == nil || width != p.width {
		p.wrapped = p.lines.Wrap(width)
	}
	p.width, p.height = width, max(0, height)
	if p.Tail {
		p.top = p.lastTop()
	}
	p.top = min(p.top, p.lastTop())
	return p.wrapped[p.top:min(len(p.wrapped), p.top+p.height)].Rows(width)
}

func (p *Pager) lastTop() int { return max(0, len(p.wrapped)-p.height) }

// Position says how far down the window is. It is empty if the whole text fits.
func (p *Pager) Position() string {
	if p.lastTop() == 0 {
		return ""
	}
	return fmt.Sprintf("%d%%", 100*(p.top+p.height)/len(p.wrapped))
}

// Scroll moves the window by a key, and reports whether the key is one that does.
func (p *Pager) Scroll(key string) bool {
	to, known := map[string]int{
		"up": p.top - 1, "k": p.top - 1, "down": p.top + 1, "j": p.top + 1,
		"pgup": p.top - max(1, p.height-1), "pgdown": p.top + max(1, p.height-1),
		"ctrl+u": p.top - p.height/2, "ctrl+d": p.top + p.height/2,
		"home": 0, "end": p.lastTop(), "{": p.nextMark(-1), "}": p.nextMark(1),
	}[key]
	if known {
		p.top = max(0, min(to, p.lastTop()))
		p.Tail = key == "end" || p.Tail && p.top == p.lastTop()
	}
	return known
}

func (p *Pager) nextMark(step int) int {
	row := p.top + step
	for row > 0 && row < len(p.wrapped) && !p.wrapped[row].Mark {
		row += step
	}
	return row
}
