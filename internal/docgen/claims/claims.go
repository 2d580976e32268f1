// Package claims has moved to tools/claims.
package claims

import "example.com/spiderlab/tools/claims"

// Claim is [claims.Claim].
type Claim = claims.Claim

// Check is [claims.Check].
var Check = claims.Check
