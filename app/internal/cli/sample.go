package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"diamondmerge/assets/sample"
	"diamondmerge/engine"
	"diamondmerge/engine/message"
)

func newSampleCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:               "sample FOLDER",
		Short:             "Write the tiles of a small map to try",
		Example:           "  diamondmerge sample tiles\n  diamondmerge merge tiles",
		Args:              validateArguments,
		ValidArgsFunction: completeDirectories,
		RunE: func(_ *cobra.Command, args []string) error {
			return runSample(c, args[0])
		},
	}
}

func runSample(c *console, directory string) error {
	entries, _ := os.ReadDir(directory) // MakeDirectory reports any error
	for _, entry := range entries {
		if name, _, isTile := engine.ParseTileName(entry.Name()); isTile && strings.EqualFold(name, sample.Name) {
			return message.SampleExists.NewForPath(directory).With("Map", name)
		}
	}
	if err := engine.MakeDirectory(directory); err != nil {
		return err
	}
	if err := sample.Write(directory); err != nil {
		return message.CannotWrite.NewForPath(directory).With("Cause", err)
	}
	c.printLine(c.stdout, fmt.Sprintf("The tiles of map %s are in %s.", sample.Name, directory))
	return nil
}
