// Package worker runs jobs on the GPU in a child process. After some errors CUDA cannot be
// used again in the same process, and a machine without a driver cannot even load it.
//
// Requests go to the worker's standard input and events come from its standard output,
// both as gobs. The worker exits when its input closes, and therefore with its parent.
package worker

import (
	"time"

	"diamondmerge/engine/internal/gpu"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/message"
)

// ExecutableName is the worker program's name.
const ExecutableName = "diamondmerge-cuda"

// protocolVersion changes whenever the meaning of a request does. Gob would let two
// versions communicate, silently dropping the fields that one of them lacks.
const protocolVersion = 3

// heartbeatInterval is how often a worker whose device responds sends an empty event.
const heartbeatInterval = 500 * time.Millisecond

type request struct {
	Protocol int
	Job      *job.Job // nil requests the status
}

// An event is progress, a heartbeat, or the reply that completes a request.
type event struct {
	Done  float64
	Reply *reply
}

type reply struct {
	Outcome job.Outcome
	Status  gpu.Status // after a job, only its Properties
	Err     *message.Message
}
