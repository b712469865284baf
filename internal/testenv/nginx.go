package testenv

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log access.log;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {
    listen %s;
    root data;
    client_max_body_size 0;
    dav_methods PUT;
    create_full_put_path on;
    %s
  }
}
`

// StartNginx serves a Bazel HTTP cache from dir/data on a free port of host, and logs to dir/access.log.
// credentials is "user:password", or empty to disable authentication.
func StartNginx(dir, host, credentials string) (url string, stop func(), err error) {
	executable, err := InstallExecutable("nginx")
	if err != nil {
		return "", nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return "", nil, err
	}
	address, authConfig := listener.Addr().String(), ""
	if credentials != "" {
		authConfig = "auth_basic cache; auth_basic_user_file users;"
	}
	if err := errors.Join(listener.Close(), os.MkdirAll(filepath.Join(dir, "data"), 0o755),
		os.WriteFile(filepath.Join(dir, "users"), []byte(strings.Replace(credentials, ":", ":{PLAIN}", 1)), 0o600),
		os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, address, authConfig), 0o644),
	); err != nil {
		return "", nil, err
	}
	server := exec.Command(executable, "-p", dir, "-c", "nginx.conf", "-e", "error.log")
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = server.Process.Kill(), server.Wait() }
	dial := func() (net.Conn, error) { return net.Dial("tcp", address) }
	connection, err := backoff.Retry(context.Background(), dial, backoff.WithBackOff(backoff.NewConstantBackOff(20*time.Millisecond)), backoff.WithMaxTries(500))
	if err != nil {
		stop()
		return "", nil, fmt.Errorf("nginx did not start; see %s: %w", filepath.Join(dir, "error.log"), err)
	}
	return "http://" + address, stop, connection.Close()
}
