package toolchain

import (
	"context"
	"sync"
	"time"

	"tfwheel/pipeline/fsutil"
)

// hashTTL is how long a hash is reused within one process. The builds of a matrix request it in quick succession,
// and each compile ends with a new hash, which detects any change in between.
const hashTTL = 5 * time.Second

type memoizedHash struct {
	hash       string
	computedAt time.Time
}

var memoizedHashes sync.Map // by compiler and flags

// GetMemoizedHash returns the result of a call of Hash within hashTTL, or else calls Hash.
func GetMemoizedHash(ctx context.Context, compiler string, searchFlags []string) (string, error) {
	if memoized, found := memoizedHashes.Load(fsutil.HashValues(compiler, searchFlags)); found && time.Since(memoized.(memoizedHash).computedAt) < hashTTL {
		return memoized.(memoizedHash).hash, nil
	}
	return Hash(ctx, compiler, searchFlags)
}

func memoizeHash(compiler string, searchFlags []string, hash string) {
	memoizedHashes.Store(fsutil.HashValues(compiler, searchFlags), memoizedHash{hash, time.Now()})
}
