package border

import "math"

// Never is the By of a shift that moves an ordering of integers beyond every value,
// so that it always holds or always fails, as if it had been left out.
const Never = math.MaxInt32
