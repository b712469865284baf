package matrix

import (
	"fmt"
	"strings"

	"tfwheel/pipeline/errcode"
)

// RequestError reports that a request was rejected before any work started, because a value is
// malformed, the rules have no way to build it, or the combination is known to fail.
type RequestError struct {
	Reason string `json:"reason"`
	// Nearest is the flags of the nearest valid request, quoted for a shell. It may be empty.
	Nearest string `json:"nearest,omitempty"`
	// Changes are the user's flags that Nearest replaces or omits. It is empty where Nearest only adds flags.
	Changes []string `json:"changes,omitempty"`
	// Forcible is true if --force overrides the error.
	Forcible bool `json:"forcible,omitempty"`

	wellFormed bool // the request has no malformed value, and alternatives to it were searched
}

// Code implements errcode.Coder.
func (*RequestError) Code() errcode.Code { return errcode.InvalidRequest }

func (r *RequestError) Error() string {
	text := r.Reason
	if r.wellFormed && (r.Nearest == "" || len(r.Changes) > 0) {
		text += "\nNo valid request preserves all of these flags."
	}
	switch {
	case len(r.Changes) > 0:
		text += fmt.Sprintf("\nThe nearest valid request changes %s: %s", strings.Join(r.Changes, " and "), r.Nearest)
	case r.Nearest != "":
		text += "\nThe nearest valid request: " + r.Nearest
	}
	if r.Forcible {
		text += "\nTo override this check, add --force."
	}
	return text
}
