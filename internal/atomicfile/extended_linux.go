package atomicfile

// Linux keeps an access control list as an extended attribute.
func copyExtended(to, from string) error { return copyXattrs(to, from) }
