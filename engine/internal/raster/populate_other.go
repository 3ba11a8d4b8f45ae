//go:build !linux

package raster

func populatePages([]Pixel) {}
