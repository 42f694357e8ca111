package fleet

import (
	"fmt"
	"strings"
	"testing"
)

func TestSections(t *testing.T) {
	f, err := Parse([]byte(`{"ok":true,"data":{
		"fleet":[
			{"path":"/m","is_main":true,"state":"empty","group":"idle"},
			{"path":"/red","id":"red","group":"needs-attention","ahead":"unknown"},
			{"path":"/fixes-red","id":"fixes-red","group":"working","parent":{"id":"red"}},
			{"path":"/unsubmitted","id":"unsubmitted","group":"ready-for-review"},
			{"path":"/second","id":"second","group":"ready-for-review"},
			{"path":"/first","id":"first","group":"ready-for-review"},
			{"path":"/child","id":"child","group":"ready-for-review","parent":{"id":"first"}},
			{"path":"/kept","id":"kept","state":"landed","group":"idle"},
			{"path":"/twin-1","id":"twin","group":"idle"},
			{"path":"/twin-2","id":"twin","group":"of-a-later-release"},
			{"path":"/queue","id":"queue","group":"idle"}],
		"queue":[{"path":"/first","position":1},{"path":"/second","position":2}],
		"parked_tasks":[{"id":"away","group":"parked"}],
		"recent_completed_tasks":[{"effort":"kept"},{"effort":"gone"}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, section := range f.Sections {
		got.WriteString(section.Heading + ":")
		for _, task := range section.Tasks {
			fmt.Fprintf(&got, " %s%s", strings.Repeat(">", task.Depth), task.Operand)
		}
		got.WriteString("\n")
	}
	// A task that has gone can be named to no verb, and so has no operand.
	want := `READY FOR REVIEW: first >child second unsubmitted
NEEDS ATTENTION: red
WORKING: fixes-red
APPROVED TO LAND:
IDLE: /twin-1 /twin-2 /queue
PARKED: away
LANDED: kept ` + `
MAIN CHECKOUT: /m
`
	if got.String() != want || f.NeedOwner() != 5 {
		t.Errorf("%d need the owner, in:\n%s", f.NeedOwner(), got.String())
	}
}
