package message

const updateDriverAdvice = "Install the latest driver from nvidia.com/drivers, then restart the computer."

// Why the GPU cannot be used.
var (
	NoWorker = Kind{
		Code:          "no-worker",
		Summary:       "The part of Diamond Merge that uses the graphics card, diamondmerge-cuda, is missing or from another version.",
		Advice:        "Install Diamond Merge again from its full package.",
		CommandAdvice: "It comes with the Windows and Linux packages, and with `make install`; keep it beside this program.",
	}
	NoDriver = Kind{
		Code:    "no-driver",
		Summary: "This computer has no NVIDIA driver.",
		Advice:  "If it has an NVIDIA card, install the driver from nvidia.com/drivers. Without one, the processor does the work.",
	}
	NoDevice = Kind{
		Code:    "no-card",
		Summary: "The NVIDIA driver found no graphics card that it can use.",
		Advice:  "If this computer has an NVIDIA card, restart it, or install the latest driver from nvidia.com/drivers.",
	}
	DriverNotReady = Kind{
		Code:    "driver-not-ready",
		Summary: "The NVIDIA driver did not start.",
		Advice:  "Restart the computer, which a driver update requires. If that does not help, install the latest driver from nvidia.com/drivers.",
	}
	DriverTooOld = Kind{
		Code:    "driver-too-old",
		Summary: "The NVIDIA driver is too old: Diamond Merge needs version 525 or later.",
		Advice:  updateDriverAdvice,
	}
	DeviceTooOld = Kind{
		Code:    "card-too-old",
		Summary: "The graphics card is too old: Diamond Merge needs a GeForce GTX 750, or a card of the 900 series or later.",
		Advice:  "The processor can do the work instead.",
	}
	DeviceOutOfMemory = Kind{
		Code:    "card-full",
		Summary: "The graphics card has no free memory, or another program has it to itself.",
		Advice:  "Close games and 3D programs to use it.",
	}
	DeviceFailed = Kind{
		Code:          "card-failed",
		Summary:       "The graphics card stopped with an error.",
		Advice:        "If that keeps happening, install the latest driver from nvidia.com/drivers.",
		CommandAdvice: "If that keeps happening, install the latest driver from nvidia.com/drivers, and run `diamondmerge doctor`.",
	}
	DeviceTimeout = Kind{
		Code:    "card-hung",
		Summary: "The graphics card stopped answering.",
		Advice:  "If that keeps happening, install the latest driver from nvidia.com/drivers.",
	}
	SelfTestFailed = Kind{
		Code:    "card-wrong",
		Summary: "The graphics card gave a wrong answer in the test \"{{.Test}}\".",
		Advice:  updateDriverAdvice + " Until the test passes, merge on the processor.",
	}
)

// The choice of backend.
var (
	CPUFaster = Kind{
		Code:    "processor-faster",
		Summary: "The processor does this job sooner than the graphics card, which takes a moment to start.",
	}
	CPUSelected   = Kind{Code: "processor-chosen", Summary: "The processor was chosen."}
	FinishedOnCPU = Kind{Code: "finished-on-cpu", Summary: "The processor did the work instead of the graphics card."}
	UnknownEngine = Kind{Code: "unknown-engine", Summary: "There is no engine \"{{.Engine}}\".", Advice: "Choose auto, cuda or cpu."}
)
