//go:build real

package index

import (
	"context"
	"flag"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/publish/publishtest"
)

var screenshots = flag.String("screenshots", "", "directory for screenshots of the home page; desktop.png is docs/index.png")

// tab is a page in real Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Must(testenv.InstallExecutable("chromium"))(t)),
		chromedp.NoSandbox, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true))
	ctx, cancelTimeout := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); closeBrowser(); cancelTimeout() })
	return tab{t, ctx}
}

func (t tab) runActions(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// assertEvaluates polls expression for up to 5 seconds, until its value is expected.
func (t tab) assertEvaluates(expression, expected string) {
	t.Helper()
	var actual string
	for range 50 {
		if actual = must(chromedp.Run(t.ctx, chromedp.Evaluate[string]("(async () => String(await "+expression+"))()", chromedp.EvalAwaitPromise))); actual == expected {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Errorf("%s is %q, expected %q", expression, actual, expected)
}

// selectOption presses the down arrow key steps times in a select element.
func (t tab) selectOption(selectName string, steps int) {
	t.runActions(chromedp.SendKeys(chromedp.CSS("select[name="+selectName+"]"), strings.Repeat(kb.ArrowDown, steps)))
}

func (t tab) saveScreenshot(name string) {
	if *screenshots != "" {
		writeFile(t, filepath.Join(*screenshots, name+".png"), must(chromedp.Run(t.ctx, chromedp.CaptureScreenshot())))
	}
}

const (
	visibleCount          = `[...document.querySelectorAll(".wheel")].filter((w) => getComputedStyle(w).display != "none").length`
	hasHorizontalOverflow = `document.documentElement.scrollWidth > document.documentElement.clientWidth`
)

func withChecks(builds ...testBuild) []testBuild {
	for index, build := range builds {
		builds[index].Edit = func(info *artifact.Info) {
			oldest := artifact.Check{Name: "oldest CPU", Status: artifact.Passed}
			if build.CPU == "x86-64-v4" {
				oldest.Status, oldest.Detail = artifact.NotChecked, "QEMU has no AVX-512"
			}
			info.Checks = append(info.Checks, artifact.Check{Name: "matmul", Status: artifact.Passed}, oldest)
		}
	}
	return builds
}

func TestRealHomePage(t *testing.T) {
	directory := publishtest.WriteArtifacts(t, withChecks(
		testBuild{TensorFlow: "2.14.1", Python: "3.11", OS: "debian12"}, testBuild{TensorFlow: "2.14.1", Python: "3.11", OS: "debian12", CPU: "x86-64-v4"},
		testBuild{TensorFlow: "1.15.5", Python: "3.6", OS: "centos7", CUDA: "10.0"}, testBuild{}, testBuild{CPU: "x86-64-v2"}, testBuild{Python: "2.7"})...)
	siteWithoutBaseURL, siteWithBaseURL := t.TempDir(), t.TempDir()
	requireWrite(t, Options{Dir: directory, Out: siteWithoutBaseURL})
	requireWrite(t, Options{Dir: directory, Out: siteWithBaseURL, BaseURL: "https://acme.github.io/wheels"})
	site, page := serveDirectory(t, siteWithoutBaseURL).URL+"/", newTab(t)

	var requestCount atomic.Int32
	if err := chromedp.Listen(page.ctx, func(event any) {
		if requestEvent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(requestEvent.Request.URL, "data:") {
			requestCount.Add(1)
		}
	}); err != nil {
		t.Fatal(err)
	}
	page.runActions(chromedp.EmulateViewport(1000, 760), chromedp.Navigate(site))
	page.assertEvaluates(visibleCount, "6")
	if requestCount.Load() != 1 {
		t.Errorf("the page sent %d requests", requestCount.Load())
	}

	// The filters apply, and the URL stores them.
	page.selectOption("tensorflow", 3)
	page.selectOption("python", 2)
	page.runActions(chromedp.Reload())
	page.assertEvaluates(`location.search`, "?tensorflow=1.9.0&python=3.6")
	page.assertEvaluates(visibleCount, "2")
	page.assertEvaluates(`document.getElementById("count").textContent`, "2 of 6 wheels")
	page.selectOption("cuda", 1)
	page.assertEvaluates(`document.getElementById("count").textContent.startsWith("No wheel")`, "true")
	page.runActions(chromedp.Click(chromedp.CSS("[type=reset]")))
	page.assertEvaluates(visibleCount+` + location.search`, "6")

	// The copied command contains the URL at which the site is served.
	must(chromedp.CallBrowser(page.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted,
	}))
	page.runActions(chromedp.Click(chromedp.CSS(".wheel button")))
	first := must(readSite(siteWithoutBaseURL))[0]
	page.assertEvaluates(`navigator.clipboard.readText()`, "pip install '"+site+first.URL+"#sha256="+first.SHA256+"'")
	page.runActions(chromedp.Navigate("file://" + siteWithoutBaseURL + "/index.html"))
	page.assertEvaluates(`document.querySelector(".wheel code").textContent`, "pip install 'file://"+siteWithoutBaseURL+"/"+first.URL+"'")

	page.runActions(chromedp.Navigate(serveDirectory(t, siteWithBaseURL).URL), chromedp.Click(chromedp.CSS(".wheel:nth-child(2) summary")))
	page.assertEvaluates(`document.querySelector("details[open]").innerText.includes("not checked: QEMU has no AVX-512")`, "true")
	page.saveScreenshot("desktop")

	// A mobile viewport with the dark color scheme and without JavaScript.
	must(chromedp.Call(page.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
	must(chromedp.Call(page.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	}))
	page.runActions(chromedp.EmulateViewport(360, 900), chromedp.Navigate(site), chromedp.Click(chromedp.CSS(".wheel summary")))
	page.selectOption("distro", 2)
	page.assertEvaluates(`document.body.className`, "")
	page.assertEvaluates(visibleCount, "2")
	page.assertEvaluates(hasHorizontalOverflow, "false")
	page.saveScreenshot("phone")
}

func TestRealHomePageEscapesMarkup(t *testing.T) {
	const text = `"'></option></style></script><img src=x onerror=alert(1)>`
	site, page := createSite(t, testBuild{Edit: func(info *artifact.Info) {
		info.Build.Distro.Name, info.Build.Distro.Glibc, info.Build.CPU.Name = text, text, text
		info.LegacyFields = map[string]string{"TF_NEED_CUDA": "1", "TF_CUDA_VERSION": text}
		info.Checks = append(info.Checks, artifact.Check{Name: text, Status: text, Detail: text})
	}}), newTab(t)
	page.runActions(chromedp.Navigate(serveDirectory(t, site).URL))
	page.selectOption("distro", 1)
	page.assertEvaluates(`document.images.length + " " + document.scripts.length + " " + `+visibleCount, "0 1 1")
	page.assertEvaluates(`document.querySelector("[name=distro]").value`, text)
	page.assertEvaluates(`document.querySelector("dt:nth-of-type(2)").textContent`, text)
}
