package cli

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"diamondmerge/app/internal/version"
	"diamondmerge/engine"
	"diamondmerge/engine/message"
)

// doctorRecord is the --json output of the doctor command.
type doctorRecord struct {
	Version    string   `json:"version"`
	Usable     bool     `json:"usable"`
	DeviceName string   `json:"card,omitzero"`
	Driver     string   `json:"driver,omitzero"`
	Memory     int64    `json:"memory,omitzero"`
	Kernels    []string `json:"kernels"`
	Error      string   `json:"error,omitzero"`
	Detail     string   `json:"detail,omitzero"`
}

func newDoctorCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the graphics card",
		Long: "Name the NVIDIA card and its driver, run every kernel twice, and compare the pixels with the processor's.\n" +
			"The exit status is 1 if no card can be used. Merging works without one.",
		Example:           "  diamondmerge doctor\n  diamondmerge doctor --json",
		Args:              validateArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			device := engine.CheckDevice(cmd.Context())
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			return c.printDeviceReport(device)
		},
	}
	c.addJSONFlag(cmd.Flags())
	return cmd
}

func (c *console) printDeviceReport(device engine.DeviceReport) error {
	d := doctorRecord{
		Version: version.Number, Usable: device.Problem == nil,
		DeviceName: device.Name, Driver: device.Driver, Memory: device.Memory, Kernels: append([]string{}, device.Kernels...),
	}
	lines := []string{version.Name + " " + version.Number}
	if device.Name != "" {
		lines = append(lines, fmt.Sprintf("Graphics card: %s, %s", device.Name, humanize.IBytes(uint64(device.Memory))), "Driver: "+device.Driver)
	}
	if d.Usable {
		c.printRecord(d, append(lines, "Kernels: "+strings.Join(device.Kernels, ", "), "Each ran twice and agreed with the processor. The card is ready.")...)
		return nil
	}
	d.Error, d.Detail = formatError(device.Problem), device.Problem.Detail
	c.printRecord(d, lines...)
	c.printError(device.Problem)
	for line := range strings.Lines(d.Detail) {
		c.printLine(c.stderr, "  "+strings.TrimSpace(line))
	}
	c.printError(message.DeviceOptional.New())
	return errReported
}
