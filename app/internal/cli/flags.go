package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// A flagSpec describes a flag.
type flagSpec struct {
	name  string
	value string // the placeholder in the help; choices separated by | are also shell completions
	usage string
}

// funcValue adapts a function to pflag.Value.
type funcValue struct {
	placeholder string
	set         func(string) error
}

func (p funcValue) Set(text string) error { return p.set(text) }
func (p funcValue) Type() string          { return p.placeholder }
func (funcValue) String() string          { return "" }

func (f flagSpec) add(cmd *cobra.Command, set func(string) error) {
	cmd.Flags().Var(funcValue{f.value, set}, f.name, f.usage)
	var choices []string
	if strings.Contains(f.value, "|") {
		choices = strings.Split(f.value, "|")
	} else if f.name == "axes" {
		choices = []string{"up-right,down-right", "down-right,down-left", "right,down", "down,right"}
	}
	registerCompletion(cmd, f.name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// addPositiveInt registers f as an integer flag with a minimum of 1.
func (f flagSpec) addPositiveInt(cmd *cobra.Command, count *int) {
	f.add(cmd, func(text string) error {
		n, err := strconv.ParseInt(text, 10, 32)
		if *count = int(n); err != nil || n < 1 {
			return message.NewValueError(f.name, text, "a whole number from 1 up")
		}
		return nil
	})
}

func registerCompletion(cmd *cobra.Command, flagName string, completion cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flagName, completion))
}

func completeDirectories(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

var layoutFlags = []flagSpec{
	{"diamond", "WxH", "the spacing at which tiles meet"},
	{"margin", "X,Y", "where the diamond's box starts inside a tile's image"},
	{"axes", "N,M", "where the numbers run, such as up-right,down-right"},
	{"stagger", "WHICH", "none, odd-rows, even-rows, odd-columns or even-columns"},
	{"step", "N[,M]", "the difference between neighbours' numbers"},
	{"columns", "N", "tiles in a row, if their names have one running number"},
	{"gaps", "keep|close", "what becomes of rows with no tile (default keep)"},
	{"frame", "auto|diamond|full", "diamond cuts off art that overhangs (default auto)"},
	{"order", "script|depth", "whether lower numbers or nearer tiles lie on top"},
	{"anchor", "top|bottom|art", "how tiles of differing sizes line up"},
	{"clip", "", "draw only each tile's own diamond"},
	{"key", "auto|none", "whether a flat background colour is removed"},
	{"blend", "over|seamless", "seamless is for tiles cut along soft edges"},
}

func addLayoutFlags(cmd *cobra.Command, layout *layout.Options) {
	for _, f := range layoutFlags {
		set := func(text string) error { return layout.Set(f.name, text) }
		if f.value == "" {
			cmd.Flags().BoolFunc(f.name, f.usage, set)
		} else {
			f.add(cmd, set)
		}
	}
}

func addExportFlags(cmd *cobra.Command, options *export.Options) {
	flagSpec{"format", "png|jpeg|tiff|psb|html", "by default from the extension of --out, or png"}.add(cmd, options.Format.Set)
	addNumber := func(f flagSpec) {
		f.add(cmd, func(text string) error { return options.SetNumber(f.name, text) })
	}
	addNumber(flagSpec{"scale", "F", "shrink by a factor, such as 0.25"})
	addNumber(flagSpec{"fit", "PIXELS", "shrink until no side is longer than this"})
	flagSpec{"crop", "X,Y,W,H", "keep this region of the full-size result"}.add(cmd, (*export.Region)(&options.Crop).Set)
	cmd.Flags().BoolVar(&options.Trim, "trim", false, "drop empty borders")
	flagSpec{"background", "COLOUR", "flatten onto '#rrggbb'"}.add(cmd, options.Background.Set)
	addNumber(flagSpec{"split", "PIXELS", "write a folder of square parts"})
	addNumber(flagSpec{"quality", "N", "of a JPEG, from 1 to 100 (default 90)"})
	addNumber(flagSpec{"max-size", "BYTES", "shrink a JPEG to stay under this, such as 20MB"})
}

func addEngineFlags(cmd *cobra.Command, options *engine.Options) {
	addBackendFlag(cmd, &options.Engine)
	threadsFlag.addPositiveInt(cmd, &options.Threads)
}

func addBackendFlag(cmd *cobra.Command, backend *engine.Backend) {
	flagSpec{"engine", "auto|cuda|cpu", "cuda fails if the card does (default auto)"}.add(cmd, func(text string) error {
		*backend = engine.Backend(strings.ToLower(text))
		if !slices.Contains([]engine.Backend{engine.Auto, engine.CUDA, engine.CPU}, *backend) {
			return message.NewValueError("engine", text, "auto, cuda or cpu")
		}
		return nil
	})
}

var threadsFlag = flagSpec{"threads", "N", "how many threads work (default: one for each core)"}
