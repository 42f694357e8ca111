package bisect

import (
	"slices"
	"testing"
)

// queue lands numbered tasks round by round, as accept does, and counts the runs of the gate.
type queue struct {
	isRed                   func(tasks []int, run int) bool
	landed, pending, blamed []int
	runs                    int
	trunkRed                bool
	// verdicts are those of this round, by prefix.
	verdicts map[int]bool
}

func (q *queue) Passes(prefix int) (bool, error) {
	q.runs++
	q.verdicts[prefix] = !q.isRed(slices.Concat(q.landed, q.pending[:prefix]), q.runs)
	return q.verdicts[prefix], nil
}

func (q *queue) PassesSameChecks(prefix int) (bool, error) {
	if q.verdicts[prefix] {
		return true, nil
	}
	return q.Passes(prefix)
}

func landSixteen(t *testing.T, isRed func(tasks []int, run int) bool) *queue {
	t.Helper()
	q := &queue{isRed: isRed}
	for task := 1; task <= 16; task++ {
		q.pending = append(q.pending, task)
	}
	for len(q.pending) > 0 && !q.trunkRed {
		q.verdicts = map[int]bool{}
		found, err := Search(len(q.pending), q)
		if err != nil {
			t.Fatal(err)
		}
		if (found.Green > 0 || found.Culprit) && !q.verdicts[found.Green] {
			t.Fatalf("%+v rests on a prefix that was not seen to pass: %v", found, q.verdicts)
		}
		if passed, seen := q.verdicts[found.Green+1]; found.Culprit && (passed || !seen) {
			t.Fatalf("%+v blames a prefix that was not seen to fail: %v", found, q.verdicts)
		}
		q.landed, q.pending = append(q.landed, q.pending[:found.Green]...), q.pending[found.Green:]
		if found.Culprit {
			q.blamed, q.pending = append(q.blamed, q.pending[0]), q.pending[1:]
		}
		q.trunkRed = found.TrunkRed
	}
	return q
}

// redWith fails wherever both tasks of one of the pairs are present.
func redWith(pairs ...[2]int) func([]int, int) bool {
	return func(tasks []int, _ int) bool {
		return slices.ContainsFunc(pairs, func(pair [2]int) bool {
			return slices.Contains(tasks, pair[0]) && slices.Contains(tasks, pair[1])
		})
	}
}

func TestRunsForSixteenTasks(t *testing.T) {
	for name, test := range map[string]struct {
		isRed        func([]int, int) bool
		runs, landed int
		blamed       []int
		trunkRed     bool
	}{
		"all green":               {isRed: redWith(), runs: 1, landed: 16},
		"one red with another":    {isRed: redWith([2]int{3, 11}), runs: 6, landed: 15, blamed: []int{11}},
		"the last":                {isRed: redWith([2]int{3, 16}), runs: 5, landed: 15, blamed: []int{16}},
		"the first, so the trunk": {isRed: redWith([2]int{1, 1}), runs: 7, landed: 15, blamed: []int{1}},
		"a red trunk":             {isRed: func([]int, int) bool { return true }, runs: 6, trunkRed: true},
		"a red trunk that the ninth mends": {
			isRed: func(tasks []int, _ int) bool { return !slices.Contains(tasks, 9) }, runs: 1, landed: 16,
		},
		"a flake on the whole batch": {
			isRed: func(_ []int, run int) bool { return run == 1 }, runs: 5, landed: 15, blamed: []int{16},
		},
	} {
		t.Run(name, func(t *testing.T) {
			q := landSixteen(t, test.isRed)
			if q.runs != test.runs || len(q.landed) != test.landed {
				t.Errorf("%d runs landed %d, want %d and %d", q.runs, len(q.landed), test.runs, test.landed)
			}
			if !slices.Equal(q.blamed, test.blamed) || q.trunkRed != test.trunkRed {
				t.Errorf("blamed %v and trunk red %v, want %v and %v", q.blamed, q.trunkRed, test.blamed, test.trunkRed)
			}
		})
	}
}

func TestLimitsHoldWhereverTheCulpritsStand(t *testing.T) {
	for first := 2; first <= 16; first++ {
		q := landSixteen(t, redWith([2]int{1, first}))
		if q.runs > 6 || !slices.Equal(q.blamed, []int{first}) {
			t.Errorf("culprit %d: %d runs blamed %v", first, q.runs, q.blamed)
		}
		for second := first + 1; second <= 16; second++ {
			q := landSixteen(t, redWith([2]int{1, first}, [2]int{1, second}))
			if q.runs > 11 || !slices.Equal(q.blamed, []int{first, second}) {
				t.Errorf("culprits %d and %d: %d runs blamed %v", first, second, q.runs, q.blamed)
			}
		}
	}
}
