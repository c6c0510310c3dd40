package stamp

import (
	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/record"
)

// A draft is an environment in the course of being stamped.
//
// This is the whole rule for pins. A draft starts by taking back every value
// that the record says agentid wrote. Whatever is then not empty is a pin, and
// changes only when overwriting is asked for. Because each run starts from the
// same inherited environment, a second run changes nothing, and nothing of an
// outer harness or an earlier project survives.
type draft struct {
	inherited Env             // as it would be had agentid never run
	env       Env             // as it will be
	ours      map[string]bool // the variables that this run wrote
	pins      []string        // those that it would have, but for a pin
	read      map[string]bool // those that a layer's value was made from

	spelling map[string]string // a layer's own, where that is not the key in env
}

func newDraft(env Env, old *record.Record) *draft {
	inherited := takeBack(env, old)
	return &draft{inherited: inherited, env: inherited.clone(), ours: map[string]bool{}, read: map[string]bool{}}
}

// Unstamped returns the environment without the values that agentid wrote.
func (e Env) Unstamped() Env {
	old := record.Parse(e[envvar.Stamp])
	env := takeBack(e, &old).clone()
	delete(env, envvar.Stamp)
	return env
}

// takeBack returns env without what the record says agentid wrote.
func takeBack(env Env, old *record.Record) Env {
	if old.Empty() {
		return env
	}
	inherited := make(Env, len(env))
	holders := map[record.Mark]string{}
	for name, value := range env {
		if mark := record.Wrote(name, value); !old.Has(mark) {
			inherited[name] = value
		} else if len(old.Origins) > 0 {
			holders[mark] = value
		}
	}
	for _, o := range old.Origins {
		if _, taken := inherited[o.Name]; !taken && o.Length > 0 && o.Offset+o.Length <= len(holders[o.Holder]) {
			inherited[o.Name] = holders[o.Holder][o.Offset : o.Offset+o.Length]
		}
	}
	if path, changed := takeBackPath(env[envvar.Path], old); changed {
		inherited[envvar.Path] = path
	}
	return inherited
}

func (d *draft) pinned(name string) bool { return d.env[name] != "" && !d.ours[name] }

// set gives a variable a value, unless it is pinned and must not be overwritten.
func (d *draft) set(name, value string, overwrite bool) {
	if d.pinned(name) && !overwrite {
		d.pins = append(d.pins, name)
		return
	}
	d.env[name], d.ours[name] = value, true
}

// setIdentity is set for a variable that is either known or absent, never empty.
func (d *draft) setIdentity(name, value string, overwrite bool) {
	if value != "" || d.pinned(name) {
		d.set(name, value, overwrite)
	}
	if d.ours[name] && value == "" {
		d.unset(name)
	}
}

// restore gives variables back the values they were inherited with, if any.
func (d *draft) restore(names ...string) {
	for _, name := range names {
		if value := d.inherited[name]; value != "" {
			d.env[name] = value
			delete(d.ours, name)
		}
	}
}

func (d *draft) unset(name string) {
	delete(d.env, name)
	delete(d.ours, name)
}
