package engine

import (
	"context"

	"diamondmerge/engine/internal/geometry/arrange"
	"diamondmerge/engine/internal/geometry/infer"
	"diamondmerge/engine/layout"
)

// Arrange lays the map out. It decodes some tiles to infer the options that
// adjustments leave unset, and later calls reuse those measurements. If the art
// does not decide the lattice, the error is message.NoLattice.
func (m *Map) Arrange(ctx context.Context, adjustments layout.Adjustments) (*layout.Arrangement, error) {
	return arrange.Arrange(ctx, &m.TileSet, &m.solver, adjustments, false)
}

// ArrangeOutline returns a provisional arrangement from the tiles' headers alone,
// to display while Arrange decodes. It reports false unless the tiles are full size.
func (m *Map) ArrangeOutline(ctx context.Context, adjustments layout.Adjustments) (*layout.Arrangement, bool) {
	return arrange.BuildOutline(ctx, &m.TileSet, adjustments)
}

// CheckSeams decodes every tile of a, and returns the seams at which the art stands
// out from the rest of the map, the worst first. They reveal swapped and outdated tiles.
func CheckSeams(ctx context.Context, a *layout.Arrangement) ([]layout.Seam, error) {
	return infer.CheckSeams(ctx, a)
}

// ExportMeasurements returns what Arrange has measured so far, for ImportMeasurements.
func (m *Map) ExportMeasurements() ([]byte, error) { return m.solver.Export(m.Tiles) }

// ImportMeasurements restores the result of ExportMeasurements from the same build, so that
// Arrange need not decode again. It reports false if data is damaged or any tile has changed.
func (m *Map) ImportMeasurements(data []byte) bool { return m.solver.Import(m.Tiles, data) }

// ListCandidates returns the most probable layouts that satisfy adjustments, in descending order.
func (m *Map) ListCandidates(ctx context.Context, adjustments layout.Adjustments) ([]layout.Options, error) {
	return arrange.ListCandidates(ctx, &m.TileSet, &m.solver, adjustments)
}

// FindNeighborPair returns two adjacent tiles for the user to align.
func (m *Map) FindNeighborPair(adjustments layout.Adjustments) (layout.Pair, bool) {
	return arrange.FindNeighborPair(&m.TileSet, adjustments)
}
