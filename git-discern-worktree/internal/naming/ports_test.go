package naming

import "testing"

func TestAreFree(t *testing.T) {
	for _, c := range []struct {
		ports []int
		want  bool
	}{
		{[]int{17290, 20001, 20002}, true},
		{[]int{17290, 20001, 20000}, false},
		{[]int{17290, 20001, 20001}, false},
	} {
		if got := AreFree(c.ports, map[int]bool{20000: true}); got != c.want {
			t.Errorf("%v: got %v", c.ports, got)
		}
	}
}
