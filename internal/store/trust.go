package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path/filepath"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// ErrUntrusted is wrapped by the error for a project's file that the user has
// not approved as it is now.
var ErrUntrusted = errors.New("not trusted")

// An approval is a file named for the digest of a path. It holds a version, the
// digest of the content and, for people, the path.
func approvalKey(path string) string { return digest([]byte(path)) }

func approval(path string, data []byte) string { return "1 " + digest(data) + " " + path + "\n" }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (s *Store) approved(path string) string {
	dir, err := state.Find(s.lookup)
	if err != nil {
		return ""
	}
	return dir.Approvals().Get(approvalKey(path))
}

func (s *Store) checkTrust(path string, data []byte) error {
	switch s.approved(path) {
	case "":
		return untrusted(path, "skipped: %w")
	case approval(path, data):
		return nil
	}
	return untrusted(path, "skipped: changed since it was approved, so %w")
}

func untrusted(path, why string) error {
	return fault.At(path, 0, why, ErrUntrusted).Try(`the user can review and approve it with "agentid trust" in their own terminal`)
}

// A Request is a project's file that applies only once approved.
type Request struct {
	Path string
	Text string // a layer's content
	Link string // for a context file, where it leads
	data []byte
}

// Requests returns the project's files that need approval: its layers, and any
// context file that links out of it. It fails on a broken layer.
func (s *Store) Requests(harnesses *registry.Registry) (requests []Request, err error) {
	for _, path := range s.guarded() {
		r := Request{Path: path}
		r.data, err = textfile.Read(path, textfile.MaxSource)
		switch {
		case textfile.Missing(err):
			continue
		case err != nil:
		case filepath.Ext(path) == ".toml":
			r.Text, _ = textfile.Decode(path, r.data)
			_, err = parseLayer(path, r.data, harnesses)
		case edit.Within(s.Project(), path):
			continue
		default:
			r.Link, err = edit.Resolve(path)
		}
		if err != nil {
			return nil, err
		}
		requests = append(requests, r)
	}
	return requests, nil
}

// guarded lists the project's files that may have an approval.
func (s *Store) guarded() []string {
	root := s.Project()
	if root == "" {
		return nil
	}
	paths := projectLayers(cmp.Or(s.layerRoot(), root))
	for _, entry := range textfile.List(filepath.Join(root, Name)) {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
			paths = append(paths, filepath.Join(root, Name, entry.Name()))
		}
	}
	return paths
}

// Approve trusts a file with exactly the content that Requests read.
func (s *Store) Approve(r Request) error {
	dir, err := state.Find(s.lookup)
	if err != nil {
		return err
	}
	return dir.Approvals().Put(approvalKey(r.Path), approval(r.Path, r.data))
}

// Revoke forgets the project's approvals, and returns the files that had one.
func (s *Store) Revoke() (paths []string, err error) {
	dir, err := state.Find(s.lookup)
	if err != nil {
		return nil, err
	}
	for _, path := range s.guarded() {
		had, err := dir.Approvals().Delete(approvalKey(path))
		if err != nil {
			return paths, err
		}
		if had {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
