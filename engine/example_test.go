package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"diamondmerge/assets/sample"
	"diamondmerge/engine"
)

func Example() {
	directory, err := os.MkdirTemp("", "tiles")
	if err == nil {
		defer os.RemoveAll(directory)
		err = sample.Write(directory)
	}
	if err == nil {
		err = mergeAll(context.Background(), directory)
	}
	if err != nil {
		log.Print(err)
	}
	// Output: island_all.png
}

func mergeAll(ctx context.Context, directory string) error {
	scan, err := engine.Scan(ctx, directory)
	if err != nil {
		return err
	}
	for _, m := range scan.Maps {
		adjustments, err := m.Remembered()
		if err != nil {
			return err
		}
		arrangement, err := m.Arrange(ctx, adjustments)
		if err != nil {
			return err
		}
		result, err := engine.Merge(ctx, arrangement.Plan, engine.Options{})
		if err != nil {
			return err
		}
		fmt.Println(filepath.Base(result.Output))
	}
	return nil
}
