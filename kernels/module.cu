// The kernels, in the order in which data passes through them. They form one
// module because the driver compiles each module at its first use.

#include "speculate.cuh"
#include "inflate.cuh"
#include "unfilter.cuh"
#include "copy_rows.cuh"

#include "blend.cuh"
#include "fuse.cuh"
#include "reduce.cuh"

#include "filter.cuh"
#include "index.cuh"
#include "match.cuh"
#include "count.cuh"
#include "measure.cuh"
#include "offsets.cuh"
#include "emit.cuh"
#include "crc32.cuh"
