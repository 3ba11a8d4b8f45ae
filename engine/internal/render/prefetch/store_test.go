package prefetch

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"os"
	"slices"
	"testing"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/replay"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/testutil/plantest"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// createColumnMap returns a map of tiles of several strips each, one under another.
func createColumnMap(t *testing.T, tiles int) *plantest.Map {
	m, dir, tileImage := new(plantest.Map), t.TempDir(), rastertest.GenerateImage(image.Pt(500, 300), 0)
	for i := range tiles {
		m.Add(t, dir, tileImage, image.Pt(0, 300*i))
	}
	m.Diamond = image.Rect(0, 0, 500, 300*tiles)
	return m
}

// verifyAllRows compares each row with its tile's, and calls afterBand with the store locked.
func verifyAllRows(t *testing.T, s *Store, m *plantest.Map, afterBand func()) error {
	expected := make([]raster.Pixel, 500)
	for top := 0; top < s.Size().Y; top += 50 {
		cursor := s.Open(t.Context(), top, top+50)
		for y := top; y < top+50; y++ {
			layers, err := cursor.Next()
			if err != nil {
				cursor.Close()
				return err
			}
			actual := make([]raster.Pixel, 500)
			for _, l := range layers {
				copy(actual[l.From:], l.Pixels)
			}
			if copy(raster.Bytes(expected), m.Images[0].Pix[y%300*4*500:]); !slices.Equal(actual, expected) {
				t.Fatalf("row %d differs", y)
			}
		}
		cursor.Close()
		s.mu.Lock()
		afterBand()
		s.mu.Unlock()
	}
	return nil
}

func TestPrefetchRespectsBudget(t *testing.T) {
	const threadCount, stripBytes = 3, 4 * minStripPixels
	m := createColumnMap(t, 8)
	for _, budget := range []int{0, 4 * stripBytes} {
		s := New(&m.Plan, threadCount)
		s.hostBudget = budget
		s.Narrow(m.Diamond)
		// The device never starts, so all strips stay in main memory.
		stop, peakBytes := s.StartPrefetch(t.Context(), func() (Device, []BatchDecoder, error) { return nil, nil, nil }, true), 0
		if err := verifyAllRows(t, s, m, func() { peakBytes = max(peakBytes, s.hostBytes) }); err != nil {
			t.Fatal(err)
		}
		stop()
		if s.Close(); peakBytes > budget+(threadCount+2)*stripBytes || s.hostBytes != 0 {
			t.Errorf("with a budget of %d it stored %d, and %d at the end", budget, peakBytes, s.hostBytes)
		}
	}
}

func TestBudgetIsReservedForNearRows(t *testing.T) {
	m := createColumnMap(t, 1)
	s := New(&m.Plan, 1)
	s.Narrow(m.Diamond)
	s.hostBytes = s.hostBudget * 7 / 8
	if near, far := s.mayAdvance(&tile{dueRow: 10}), s.mayAdvance(&tile{dueRow: 1e6}); !near || far {
		t.Errorf("near: %v, far: %v", near, far)
	}
}

func TestDecoderBudgetLimitsStripsAndDecoders(t *testing.T) {
	const threadCount, maxCount = 2, 3
	m := createColumnMap(t, 1)
	for range 11 {
		m.Tiles, m.Images = append(m.Tiles, m.Tiles[0]), append(m.Images, m.Images[0])
	}
	s := New(&m.Plan, threadCount)
	defer s.Close()
	c := s.tiles[0].budget
	if c.stripPixels != maxTotalStripPixels/12 {
		t.Errorf("each of 12 tiles has a share of %d", c.stripPixels)
	}
	c.stripPixels, c.maxCount, s.hostBudget = 1, maxCount, 0
	if visible, err := s.FindVisibleBounds(t.Context(), m.Diamond); err != nil || visible != m.FindVisibleBounds(m.Diamond) {
		t.Errorf("%v is visible (%v)", visible, err)
	}
	s.Narrow(m.Diamond)
	err := verifyAllRows(t, s, m, func() {
		if openCount := c.openCount.Load(); openCount > maxCount {
			t.Errorf("%d decoders are open", openCount)
		}
		if i := slices.IndexFunc(s.strips, func(stored *strip) bool { return stored.getHostBytes() > 2*4*500*stripCapacityRows }); i >= 0 {
			t.Errorf("a strip takes %d bytes", s.strips[i].getHostBytes())
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAdjacentTilesShareNoRow(t *testing.T) {
	if maxCount := countMaxTilesPerRow(createColumnMap(t, 3).Tiles); maxCount != 1 {
		t.Errorf("%d tiles cross one row", maxCount)
	}
}

func TestTilesOutsideTheRegionAreNotOpened(t *testing.T) {
	m := createColumnMap(t, 3)
	if err := os.Remove(m.Tiles[2].File.Path); err != nil {
		t.Fatal(err)
	}
	for bottom, expected := range map[int]error{600: nil, 650: message.FileNotFound} {
		s := New(&m.Plan, 1)
		s.Narrow(image.Rect(0, 0, 500, bottom))
		if err := verifyAllRows(t, s, m, func() {}); !errors.Is(err, expected) {
			t.Errorf("down to row %d: got %v, expected %v", bottom, err, expected)
		}
		s.Close()
	}
}

func TestCancelStopsASurvey(t *testing.T) {
	m := createColumnMap(t, 2)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := New(&m.Plan, 2)
	defer s.Close()
	if _, err := s.FindVisibleBounds(ctx, m.Diamond); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestResolvePlanDetectsOverhangInAnyStrip(t *testing.T) {
	for _, outlier := range []image.Point{{250, 150}, {250, 9}, {9, 280}, {490, 140}, {250, 390}} {
		tileImage := image.NewNRGBA(image.Rect(0, 0, 500, 400))
		draw.Draw(tileImage, image.Rect(10, 10, 490, 390), image.White, image.Point{}, draw.Src)
		tileImage.Set(outlier.X, outlier.Y, color.Black)
		m := &plantest.Map{Diamond: image.Rect(0, 0, 480, 380), Frame: plan.FrameAuto}
		m.Add(t, t.TempDir(), tileImage, image.Pt(-10, -10))
		s := New(&m.Plan, 2)
		if resolved, err := s.ResolvePlan(t.Context()); err != nil || resolved.GetFrameBounds() != m.ResolveFrame() {
			t.Errorf("with a pixel at %v the plan is %v (%v), expected the frame %v", outlier, resolved, err, m.ResolveFrame())
		}
		if visible, err := s.FindVisibleBounds(t.Context(), m.GetFullBounds()); err != nil || visible != m.FindVisibleBounds(m.GetFullBounds()) {
			t.Errorf("with a pixel at %v, %v is visible (%v)", outlier, visible, err)
		}
		s.Close()
	}
}

func TestIsStreamableIgnoresAndKeepsARecording(t *testing.T) {
	m := createColumnMap(t, 1)
	tile := &m.Tiles[0]
	if err := codec.VerifyRows(t.Context(), replay.NewRecordingDecoder(tile.File, false), tile.File.Size); err != nil {
		t.Fatal(err)
	}
	if !IsStreamable(&m.Plan, tile) {
		t.Error("a recorded RGBA tile is not streamable")
	}
	decoder := NewTileDecoder(&m.Plan, tile)
	defer decoder.Close()
	if _, readsFile := decoder.(codec.ScanlineStreamer); readsFile {
		t.Error("the tile is decoded again instead of replayed")
	}
}
