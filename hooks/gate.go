package hooks

import (
	"github.com/agentid/agentid/internal/startup"
	"github.com/agentid/agentid/registry"
)

// A gate says whether a shell can tell that a harness is driving it.
type gate bool

func newGate(a registry.Adapter) gate { return gate(startup.Sees(a)) }

func (g gate) empty() bool { return !bool(g) }
