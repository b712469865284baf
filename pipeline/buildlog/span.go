package buildlog

import (
	"context"

	telemetry "github.com/dagger/otel-go"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// rowKey is the context key of the span that BeginRow started.
type rowKey struct{}

// RunInSpan calls run in a span of Dagger's progress view. Without Dagger the span is a no-op.
func RunInSpan(ctx context.Context, name string, run func(context.Context) error) error {
	ctx, end := beginSpan(ctx, name)
	err := run(ctx)
	end(err)
	return err
}

// BeginRow starts a span that takes the name and Status of each step within it. Dagger's default view
// shows only the outermost of our spans, so that span must display the progress.
func BeginRow(ctx context.Context, name string) (spanContext context.Context, end func(error)) {
	ctx, endSpan := beginSpan(ctx, name)
	span := trace.SpanFromContext(ctx)
	return context.WithValue(ctx, rowKey{}, span), func(err error) {
		span.SetName(name)
		endSpan(err)
	}
}

func beginSpan(ctx context.Context, name string) (spanContext context.Context, end func(error)) {
	ctx, span := otel.Tracer("tfwheel").Start(ctx, name, telemetry.Reveal())
	return ctx, func(err error) {
		if err != nil {
			span.SetStatus(codes.Error, name+" failed") // the error's own text may not be redacted yet
		}
		span.End()
	}
}

func renameRow(ctx context.Context, name string) {
	span, recording := ctx.Value(rowKey{}).(sdktrace.ReadWriteSpan)
	if !recording || span.Name() == name {
		return
	}
	span.SetName(name)
	// A running span is exported only when it starts, so it is passed to the processors again.
	for _, processor := range telemetry.SpanProcessors {
		processor.OnStart(ctx, span)
	}
}
