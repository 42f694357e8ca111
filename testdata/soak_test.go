package scenarios

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	soakSeeds   = flag.String("seeds", "", "the seeds of the soak, such as '1-20' or '3 7'; without any it is skipped")
	soakSeconds = flag.Int("seconds", 30, "how long each seed of the soak runs")
	soakBin     = flag.String("bin", "", "soak the executables in this folder, not the ones built from here")
)

const soakAgents = 3

// soakStrategies are the trunk's, by turns of the seeds.
var soakStrategies = []string{"merge", "squash", "rebase"}

// TestSoak has agents and an owner work in one repository at once, while their commands are killed at random.
// A seed fixes what each of them chooses. How they interleave is up to the machine.
func TestSoak(t *testing.T) {
	if *soakSeeds == "" {
		t.Skip("make soak runs it")
	}
	bin := *soakBin
	if bin == "" {
		bin = install(t)
	}
	for _, seed := range parseSeeds(t, *soakSeeds) {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			strategy := soakStrategies[seed%uint64(len(soakStrategies))]
			w := newWorld(t, bin, strategy)
			deadline := time.Now().Add(time.Duration(*soakSeconds) * time.Second)
			var people sync.WaitGroup
			for i := range soakAgents + 1 {
				p := &person{world: w, name: fmt.Sprint("agent", i), dice: rand.New(rand.NewPCG(seed, uint64(i)))}
				step := p.work
				if i == 0 {
					p.name, step = "owner", p.oversee
				}
				people.Go(func() {
					for time.Now().Before(deadline) {
						step()
					}
				})
			}
			people.Wait()
			w.followHints()
			w.checkLandingWorks()
			moves := w.checkTrunkWasProven()
			landings := w.checkHistory(strategy)
			w.checkNothingIsLost()
			w.must(w.main, "git fsck --strict --no-dangling && git gc --quiet")
			t.Logf("%s: %d commands, %d killed, %d landings in %d moves of the trunk, %d things written",
				strategy, w.commands, w.kills, landings, moves, len(w.written))
		})
	}
}

func parseSeeds(t *testing.T, list string) (seeds []uint64) {
	for word := range strings.FieldsSeq(list) {
		from, to, isRange := strings.Cut(word, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 32)
		last, lastErr := strconv.ParseUint(to, 10, 32)
		if firstErr != nil || lastErr != nil {
			t.Fatalf("%q is neither a seed nor a range of them", word)
		}
		for seed := first; seed <= last; seed++ {
			seeds = append(seeds, seed)
		}
	}
	return seeds
}

// person is an agent or the owner.
type person struct {
	*world
	name string
	dice *rand.Rand
	// task is the title of the agent's task, and count makes titles and texts unique.
	task  string
	count int
}

func (p *person) unique() string {
	p.count++
	return fmt.Sprintf("%s-%04d", p.name, p.count)
}

// work takes an agent's task one step further, or begins another.
func (p *person) work() {
	dir := p.taskFolder()
	if dir == "" {
		p.task = p.unique()
		p.discern(p.main, "start "+p.task)
		return
	}
	if !p.discern(dir, "worktree setup").Get("ok").Bool() && p.dice.IntN(4) > 0 {
		return
	}
	switch p.dice.IntN(12) {
	case 0:
		p.write(dir, p.unique()+".ignored")
	case 1:
		p.write(dir, p.unique()+".txt")
		p.discern(p.main, "worktree drop --force "+p.task)
		if p.dice.IntN(2) == 0 {
			p.discern(p.main, "worktree restore "+p.task)
		}
	case 2:
		p.discern(p.main, "worktree park "+p.task)
		p.discern(p.main, "start --from "+p.task)
	case 3, 4, 5:
		p.discern(dir, "update")
		// An edit that comes between a killed update and the next.
		p.write(dir, p.name+".txt")
		p.discern(dir, "update")
		p.commit(dir)
	case 6:
		// The gate fails on this, so it must never reach the trunk.
		p.write(dir, "red")
		p.commit(dir)
		p.discern(dir, "done")
		p.discern(dir, "accept --confirmed")
		p.shell(dir, "git rm -q red && git commit -qm Mend")
	case 7:
		// Two such tasks pass alone, and fail together or conflict.
		p.write(dir, "half-"+strconv.Itoa(p.dice.IntN(2)))
		fallthrough
	default:
		p.write(dir, p.unique()+".txt")
		p.commit(dir)
		p.discern(dir, "done")
		if p.dice.IntN(3) == 0 {
			p.discern(dir, "accept --confirmed")
		} else if p.discern(dir, "accept queue").Get("ok").Bool() && p.dice.IntN(4) > 0 {
			// Tasks that wait in the queue are what batches are made of.
			p.task = ""
		}
		// The task may be landed and removed at this very moment.
		p.write(dir, p.unique()+".ignored")
	}
}

func (p *person) taskFolder() string {
	if found, _ := filepath.Glob(filepath.Join(p.main+".worktrees", p.task+"-*")); p.task != "" && len(found) > 0 {
		return found[0]
	}
	return ""
}

// commit waits for git to have put the files there. In a worktree whose start was killed before that, it would
// commit the deletion of every file, discern.toml too, and the rest of the run would have no gate to test.
func (p *person) commit(dir string) {
	p.shell(dir, `test -e "$(git rev-parse --git-path index)" && git add --all && git commit -qm Work`)
}

// oversee lands what is queued, and tidies up.
func (p *person) oversee() {
	queue := p.discern(p.main, "accept --dry-run").Get("data.queue.#.effort").Array()
	switch roll := p.dice.IntN(8); {
	case roll == 0:
		p.discern(p.main, "worktree prune --yes")
	case roll == 1:
		p.write(p.main, ownersFile)
	case roll == 2:
		p.discern(p.main, "accept")
	case roll == 3:
		// Let the queue grow.
		time.Sleep(3 * time.Second)
	case roll < 6 && len(queue) > 0:
		p.discern(p.main, "accept --all --confirmed")
	case len(queue) > 0:
		p.discern(p.main, "accept --confirmed --target "+queue[p.dice.IntN(len(queue))].Str)
	default:
		p.discern(p.main, "status --all")
		time.Sleep(200 * time.Millisecond)
	}
}

// write adds a unique line to a file. It saves as an editor does, so a line that counts as written is in the folder.
func (p *person) write(dir, name string) {
	line, path, draft := "written-by-"+p.unique(), filepath.Join(dir, name), filepath.Join(p.root, p.name+".draft")
	content, _ := os.ReadFile(path)
	if os.WriteFile(draft, append(content, line+"\n"...), 0o666) != nil || os.Rename(draft, path) != nil {
		_ = os.Remove(draft)
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.written[line] = path
}
