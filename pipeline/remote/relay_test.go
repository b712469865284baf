package remote

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

func startRelay(t *testing.T, cache Cache, auth string) *Relay {
	relay, err := Start(cache, auth, t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(relay.Close)
	return relay
}

func TestFailingCacheReturnsMissesAndEntersCooldown(t *testing.T) {
	var requests atomic.Int32
	failingCache := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer failingCache.Close()
	relay := startRelay(t, Cache{URL: failingCache.URL}, "")
	getStatus := func(url string) int {
		response, err := http.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	if actual := getStatus(strings.TrimSuffix(relay.url, relay.key) + "ac/1"); actual != http.StatusForbidden || requests.Load() != 0 {
		t.Errorf("a request without the key got %d", actual)
	}
	for range 10 {
		if actual := getStatus(relay.url + "/ac/1"); actual != http.StatusNotFound {
			t.Errorf("got %d", actual)
		}
	}
	if requests.Load() != maxConsecutiveFailures {
		t.Errorf("the cache received %d requests", requests.Load())
	}
}

func TestGRPCIsRelayedWithCredentials(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		if actual, _ := metadata.FromIncomingContext(ctx); strings.Join(actual["authorization"], "") != "Bearer token" || actual[keyHeader] != nil {
			return nil, status.Errorf(codes.Unauthenticated, "%v", actual)
		}
		return next(ctx, request)
	}))
	grpc_health_v1.RegisterHealthServer(server, health.NewServer())
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	relay := startRelay(t, Cache{URL: "grpc://" + listener.Addr().String()}, "token")
	if err := relay.probeCache(t.Context()); err != nil {
		t.Errorf("probeCache failed for a reachable cache: %v", err)
	}
	connection, err := grpc.NewClient(strings.TrimPrefix(relay.url, "grpc://"), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	checkHealth := func() codes.Code {
		_, err := grpc_health_v1.NewHealthClient(connection).Check(metadata.AppendToOutgoingContext(t.Context(), keyHeader, relay.key), nil)
		return status.Code(err)
	}
	if actual := checkHealth(); actual != codes.OK {
		t.Errorf("got %v", actual)
	}
	server.Stop()
	if actual := checkHealth(); actual != codes.NotFound {
		t.Errorf("a stopped cache returned %v", actual)
	}
}
