package identity

import (
	"bytes"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCksumAgreesWithTheSystem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Repeating takes the length past one and two bytes, which the sum folds in.
		data := bytes.Repeat(rapid.SliceOf(rapid.Byte()).Draw(t, "data"), rapid.SampledFrom([]int{1, 300, 70000}).Draw(t, "times"))
		cmd := exec.Command("cksum")
		cmd.Stdin = bytes.NewReader(data)
		output, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		if got, want := decimalCksum(string(data)), strings.Fields(string(output))[0]; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestIDFromGit(t *testing.T) {
	for name, want := range map[string]string{
		"Feature_X": "feature-x", "--a..b--": "a-b", "作業-a": "a",
		"shop": "wt-shop", "shop12": "wt-shop12", "shop-1": "shop-1", "shopping": "shopping",
		"作業": "wt-" + decimalCksum("作業"),
	} {
		if got := IDFromGit("shop", name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestIDFromOverride(t *testing.T) {
	longest := strings.Repeat("a", 81)
	for value, want := range map[string]string{
		"A.b_c-": "a-b-c", "shop": "shop", longest: longest,
		longest + "a": "", "-a": "", "a b": "", "a/b": "", "é": "", "": "",
	} {
		if got, err := IDFromOverride(value); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", value, got, err, want)
		}
	}
}

func TestSiteIsFittedWithTheChecksum(t *testing.T) {
	id := strings.Repeat("a", 59)
	sum := decimalCksum(id)
	if got, want := OfTask("shop", "", id).Site(), "shop-"+id[:58-len(sum)-1]+"-"+sum; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := OfTask("shop", "", id[1:]).Site(); got != "shop-"+id[1:] {
		t.Errorf("a name that just fits became %s", got)
	}
}

func TestSiteIsAlwaysADNSLabel(t *testing.T) {
	label := regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,61}[a-z0-9]$`)
	rapid.Check(t, func(t *rapid.T) {
		slug := rapid.StringMatching(`[a-z0-9][a-z0-9-]{0,90}`).Draw(t, "slug")
		id := IDFromGit(slug, strings.Repeat(rapid.String().Draw(t, "name"), 9))
		if site := OfTask(slug, "", id).Site(); !label.MatchString(site) {
			t.Fatalf("%q is no DNS label", site)
		}
	})
}
