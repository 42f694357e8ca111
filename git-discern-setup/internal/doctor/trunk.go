package doctor

import (
	"git-discern/lib/trunk"
)

func (e examination) trunkDistance() checks {
	t, refs, err := trunk.Read(e.Project)
	switch {
	case err != nil:
		return fromError(Fail, err)
	case t.Base.ID == "":
		return fromError(Fail, t.Missing(e.Project, refs))
	case t.Remote.ID == "":
		return healthy("%s, which has no remote branch to lag behind", t.Name).inState(string(trunk.Unmeasured))
	}
	data, err := e.askWorktreeVerb("trunk")
	if err != nil {
		return fromError(Warn, err)
	}
	standing, local := trunk.Standing(data.Get("standing").Str), trunk.Standing(data.Get("local_trunk_standing").Str)
	detail := string(standing) + ": " + data.Get("message").Str
	behind := func(status, detail string) checks {
		catchUp := "Catch up with " + data.Get("remote_trunk").Str + "."
		return problem(status, detail, catchUp, data.Get("remedy").Str).inState(string(standing))
	}
	switch {
	case standing == trunk.Stale:
		return behind(Fail, detail)
	case standing == trunk.Lagging:
		return behind(Warn, detail)
	case t.Base == t.Local && (local == trunk.Lagging || local == trunk.Stale):
		return behind(Warn, "this checkout is not behind, but new tasks start from "+t.Name+", which is "+string(local))
	}
	return healthy("%s", detail).inState(string(standing))
}
