package shells

import (
	"errors"
	"strings"
)

// CheckName returns an error unless every shell can set a variable of this
// name. One that it cannot would make some shells drop all the other changes.
func CheckName(name string) error {
	if name == "" || NameLength(name) != len(name) {
		return errors.New("a name is letters, digits and underscores, and does not start with a digit")
	}
	switch name {
	case "_", "PWD", "SHLVL", "UID", "EUID", "GID", "EGID", "PPID", "USERNAME", "LINENO", "ARGC", "HISTCMD",
		"RANDOM", "SRANDOM", "SECONDS", "OPTIND", "BASHOPTS", "BASHPID", "SHELLOPTS", "BASH_VERSINFO",
		"status", "pipestatus", "path", "argv", "version", "history", "hostname", "umask", "fish_pid":
		return errors.New("a shell keeps that name for itself")
	}
	return nil
}

// NameLength returns the length of the variable name that starts s, if any.
func NameLength(s string) int {
	for i := range len(s) {
		c := s[i]
		if letter := c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z'; !letter && (i == 0 || c < '0' || c > '9') {
			return i
		}
	}
	return len(s)
}

// CheckValue returns an error unless an environment can hold the value. The
// error does not quote it.
func CheckValue(value string) error {
	switch {
	case len(value) > MaxValue:
		return errors.New("its value is larger than the limit of 120 KiB")
	case strings.IndexByte(value, 0) >= 0:
		return errors.New("its value holds a NUL byte")
	}
	return nil
}
