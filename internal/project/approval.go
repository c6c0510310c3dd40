package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/state"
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

func (p Place) storedApproval(path string) string {
	dir, err := state.Find(p.Lookup)
	if err != nil {
		return ""
	}
	return dir.Approvals().Get(approvalKey(path))
}

// WasApproved reports whether the user has approved any content of a file.
func (p Place) WasApproved(path string) bool { return p.storedApproval(path) != "" }

// CheckTrust returns an error unless the user has approved this content of a file.
func (p Place) CheckTrust(path string, data []byte) error {
	switch p.storedApproval(path) {
	case "":
		return Untrusted(path, "skipped: %w")
	case approval(path, data):
		return nil
	}
	return Untrusted(path, "skipped: changed since it was approved, so %w")
}

// Untrusted returns the error for a file that needs approval. The %w in format
// stands for ErrUntrusted.
func Untrusted(path, format string) error {
	return fault.At(path, 0, format, ErrUntrusted).Try(`the user can review and approve it with "agentid trust" in their own terminal`)
}

// Approve trusts a file with exactly this content.
func (p Place) Approve(path string, data []byte) error {
	dir, err := state.Find(p.Lookup)
	if err != nil {
		return err
	}
	return dir.Approvals().Put(approvalKey(path), approval(path, data))
}

// Revoke forgets a file's approval, and reports whether it had one.
func (p Place) Revoke(path string) (bool, error) {
	dir, err := state.Find(p.Lookup)
	if err != nil {
		return false, err
	}
	return dir.Approvals().Delete(approvalKey(path))
}
