package publish

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tfwheel/internal/fakegithub"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/publish/publishtest"
)

// TestAFaultAtEachRequest injects each fault into each request of a run. The run must recover, or, if
// it is terminated at that request, the next run must complete it.
func TestAFaultAtEachRequest(t *testing.T) {
	singleBuild, twoBuilds := publishtest.WriteArtifacts(t, testBuild{}), publishtest.WriteArtifacts(t, testBuild{}, testBuild{Python: "2.7"})
	faults := []fakegithub.Fault{
		fakegithub.BadGateway, fakegithub.DroppedConnection, fakegithub.LostResponse, fakegithub.PrimaryLimit, fakegithub.SecondaryLimit,
	}
	for name, s := range map[string]scenario{
		"one build":          {directory: singleBuild},
		"immutable matrix":   {directory: twoBuilds, tag: "v1", immutable: true},
		"lagging, no digest": {directory: singleBuild, tag: "v1", lag: 2, noDigests: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for requestNumber := range s.run(t, 0, fakegithub.NoFault, false) {
				for index, fault := range faults {
					t.Run(fmt.Sprint(fault, " at ", requestNumber+1), func(t *testing.T) { s.run(t, requestNumber+1, fault, false) })
					if index < 3 {
						t.Run(fmt.Sprint("terminated by ", fault, " at ", requestNumber+1), func(t *testing.T) { s.run(t, requestNumber+1, fault, true) })
					}
				}
			}
		})
	}
}

var deleteReleasePattern = regexp.MustCompile(`^DELETE .*/releases/\d+$`)

type scenario struct {
	directory, tag       string
	lag                  int
	immutable, noDigests bool
}

// run publishes with fault injected into request number faultyRequest, and returns the request count.
func (s scenario) run(t *testing.T, faultyRequest int, fault fakegithub.Fault, terminate bool) int {
	f, expected := newFixture(t, s.tag), readExpectedAssets(s.tag != "", s.directory)
	f.Immutable, f.NoDigests, f.ListLag = s.immutable, s.noDigests, s.lag
	f.OnPublish = func(release fakegithub.Release) { assertComplete(t, release, expected) }
	var terminated, terminateOnFault atomic.Bool
	terminateOnFault.Store(terminate)
	f.InjectFault = func(requestNumber int, _ *http.Request) fakegithub.Fault {
		switch {
		case requestNumber == faultyRequest:
			terminated.Store(terminateOnFault.Load())
			return fault
		case terminated.Load():
			return fakegithub.DroppedConnection
		}
		return fakegithub.NoFault
	}
	if terminate {
		server, interrupted := httptest.NewServer(f), f.options
		interrupted.Repo = server.URL + "/acme/wheels"
		ctx, cancel := context.WithCancel(t.Context())
		interrupted.adjustDelay = func(time.Duration) time.Duration {
			cancel()
			return time.Hour
		}
		_, _ = Publish(ctx, s.directory, interrupted)
		cancel()
		server.Close() // waits for the handlers of the canceled requests
		terminateOnFault.Store(false)
		terminated.Store(false)
	}
	f.requirePublish(t, s.directory)

	assertComplete(t, f.getOnlyRelease(t), expected)
	if uploads := f.ListUploads(); len(uploads) != len(expected) {
		t.Errorf("uploaded %v", uploads)
	}
	if s.lag == 0 && slices.ContainsFunc(f.ListRequests(), deleteReleasePattern.MatchString) {
		t.Error("a duplicate draft was created although the first was listed")
	}
	return len(f.ListRequests())
}

func TestUploadsWaitForRateLimits(t *testing.T) {
	for fault, expected := range map[fakegithub.Fault][]time.Duration{
		fakegithub.PrimaryLimit:       {fakegithub.RateLimitDelay + time.Second, fakegithub.RateLimitDelay + time.Second},
		fakegithub.SecondaryLimit:     {fakegithub.RateLimitDelay, fakegithub.RateLimitDelay},
		fakegithub.LimitWithoutHeader: {time.Minute, 2 * time.Minute},
	} {
		f := newFixture(t, "")
		f.InjectFault = failFirstUploads(2, fault)
		f.requirePublish(t, publishtest.WriteArtifacts(t, testBuild{}))
		if !slices.Equal(f.delays, expected) {
			t.Errorf("%s: delays %v, expected %v", fault, f.delays, expected)
		}
	}
}

func failFirstUploads(count int32, fault fakegithub.Fault) func(int, *http.Request) fakegithub.Fault {
	var uploadCount atomic.Int32
	return func(_ int, r *http.Request) fakegithub.Fault {
		if fakegithub.IsUpload(r) && uploadCount.Add(1) <= count {
			return fault
		}
		return fakegithub.NoFault
	}
}

func TestACorruptUploadIsReplaced(t *testing.T) {
	for _, noDigests := range []bool{false, true} {
		f, directory := newFixture(t, ""), publishtest.WriteArtifacts(t, testBuild{})
		f.NoDigests, f.InjectFault = noDigests, failFirstUploads(2, fakegithub.CorruptUpload)
		f.requirePublish(t, directory)
		assertComplete(t, f.getOnlyRelease(t), readExpectedAssets(false, directory))
	}
}

func TestAPersistentFailureLeavesADraft(t *testing.T) {
	f := newFixture(t, "")
	f.InjectFault = failFirstUploads(1000, fakegithub.BadGateway)
	_, err := Publish(t.Context(), publishtest.WriteArtifacts(t, testBuild{}), f.options)
	if err == nil || !strings.Contains(err.Error(), "502") || !strings.Contains(err.Error(), "again to finish") || !f.getOnlyRelease(t).Draft {
		t.Errorf("%v with %v", err, summarizeReleases(f.ListReleases()))
	}
}

// publishConcurrently publishes each directory from its own job. Every job lists the releases before any draft exists.
func publishConcurrently(t *testing.T, f *fixture, directories []string) {
	var barrier, jobs sync.WaitGroup
	var createCount atomic.Int32
	barrier.Add(len(directories))
	f.InjectFault = func(_ int, r *http.Request) fakegithub.Fault {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/releases") && int(createCount.Add(1)) <= len(directories) {
			barrier.Done()
			barrier.Wait()
		}
		return fakegithub.NoFault
	}
	for _, directory := range directories {
		jobs.Go(func() {
			if _, err := Publish(t.Context(), directory, f.options); err != nil {
				t.Error(err)
			}
		})
	}
	jobs.Wait()
}

func TestParallelJobsOnOneTag(t *testing.T) {
	var directories []string
	for _, python := range []string{"2.7", "3.6", "3.7", "3.8"} {
		directories = append(directories, publishtest.WriteArtifacts(t, testBuild{Python: python}))
	}
	expected := readExpectedAssets(true, directories...)
	for lag := range 6 {
		t.Run(fmt.Sprint("each publishes, lag ", lag), func(t *testing.T) {
			f := newFixture(t, "v1")
			f.ListLag = lag
			publishConcurrently(t, f, directories)
			assertComplete(t, f.getOnlyRelease(t), expected)
		})
		t.Run(fmt.Sprint("drafts, then one publishes, lag ", lag), func(t *testing.T) {
			f := newFixture(t, "v1")
			f.ListLag, f.Immutable, f.options.Draft = lag, true, true
			publishConcurrently(t, f, directories)
			f.options.Draft = false
			f.requirePublish(t, directories[0])
			assertComplete(t, f.getOnlyRelease(t), expected)
		})
	}
}

func TestAnotherJobsPendingUploadBlocksPublication(t *testing.T) {
	f, ownDirectory, otherDirectory := newFixture(t, "v1"), publishtest.WriteArtifacts(t, testBuild{Python: "2.7"}), publishtest.WriteArtifacts(t, testBuild{})
	info := artifact.FormatInfoName(wheelName, "build_info.json")
	f.AddRelease(fakegithub.Release{Tag: "v1", Draft: true, Assets: []*fakegithub.Asset{{Name: info, Data: readExpectedAssets(true, otherDirectory)[info]}}})
	_, err := Publish(t.Context(), ownDirectory, f.options)
	if err == nil || !strings.Contains(err.Error(), "not finished uploading "+wheelName) || !f.getOnlyRelease(t).Draft {
		t.Fatal(err)
	}
	f.requirePublish(t, otherDirectory)
	assertComplete(t, f.getOnlyRelease(t), readExpectedAssets(true, ownDirectory, otherDirectory))
}

func TestDuplicateDraftsAreDeletedOnlyIfRedundant(t *testing.T) {
	f, ownDirectory, otherDirectory := newFixture(t, "v1"), publishtest.WriteArtifacts(t, testBuild{Python: "2.7"}), publishtest.WriteArtifacts(t, testBuild{})
	f.AddRelease(fakegithub.Release{Tag: "v1", Draft: true})
	f.AddRelease(fakegithub.Release{Tag: "v1", Draft: true, Body: "A user's draft"})
	f.AddRelease(fakegithub.Release{
		Tag: "v1", Draft: true, Body: replaceNotes("", nil),
		Assets: []*fakegithub.Asset{{Name: wheelName, Data: readExpectedAssets(true, otherDirectory)[wheelName]}},
	})
	if _, err := Publish(t.Context(), ownDirectory, f.options); err == nil || !strings.Contains(err.Error(), "duplicate draft") || len(f.ListReleases()) != 3 {
		t.Fatalf("%v with %v", err, summarizeReleases(f.ListReleases()))
	}
	f.requirePublish(t, otherDirectory)
	releases := f.ListReleases()
	assertComplete(t, releases[0], readExpectedAssets(true, ownDirectory, otherDirectory))
	if len(releases) != 2 || releases[1].Body != "A user's draft" {
		t.Error(summarizeReleases(releases))
	}
}
