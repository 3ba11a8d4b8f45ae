//go:build !amd64

package samples

import "diamondmerge/engine/internal/raster"

func (Layout) convertVector([]raster.Pixel, []byte) int { return 0 }
