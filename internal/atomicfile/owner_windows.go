package atomicfile

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do: the new file inherits from the same folder.
func keepOwner(*os.File, fs.FileInfo) {}
