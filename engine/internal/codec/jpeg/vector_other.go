//go:build !amd64

package jpeg

var (
	transform        = transformGo
	inverseTransform = inverseTransformGo
	readBlock        = readBlockGo
	writeBlock       = writeBlockGo
)
