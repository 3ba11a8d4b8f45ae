package cli

import (
	"context"
	"path/filepath"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A seamRecord is one element of "seams" in --json.
type seamRecord struct {
	Cells [2][2]int `json:"cells"`
	Files [2]string `json:"files"`
	Score float64   `json:"score"`
}

// isSmallMap reports whether checking the seams of p takes under about a second.
func isSmallMap(p *plan.Plan) bool {
	const maxTileCount, maxPixelCount = 400, 100 << 20
	pixelCount := 0
	for i := range p.Tiles {
		pixelCount += p.Tiles[i].File.Size.X * p.Tiles[i].File.Size.Y
	}
	return len(p.Tiles) <= maxTileCount && pixelCount <= maxPixelCount
}

// reportSeams adds the seams of a that stand out to r.
func reportSeams(ctx context.Context, a *layout.Arrangement, r *report) error {
	seams, err := engine.CheckSeams(ctx, a)
	r.Seams = []seamRecord{}
	var names []string
	for _, seam := range seams {
		record := seamRecord{Score: seam.Score}
		for i, cell := range [2]layout.Cell{seam.First, seam.Second} {
			record.Cells[i], record.Files[i] = [2]int{cell.N, cell.M}, a.GetTileAt(cell).File.Path
		}
		r.Seams, names = append(r.Seams, record), append(names, filepath.Base(record.Files[0])+" | "+filepath.Base(record.Files[1]))
	}
	if names != nil {
		r.notes = append(r.notes, message.SeamMismatch.New().With("Files", message.NewList(names)))
	}
	return err
}
