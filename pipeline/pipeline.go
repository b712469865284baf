// Package pipeline has one function for each command. The command line and the Dagger module only
// convert their arguments and call it.
package pipeline

import (
	"context"

	"tfwheel/matrix"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/output"
	"tfwheel/pipeline/plan"
)

// Pipeline is the environment of one command. The caller closes its Runner.
type Pipeline struct {
	plan.Environment
	// Output receives artifacts, bundles and packages. OutputPath is where the user finds them.
	Output     output.Destination
	OutputPath string
	// LiveProgress is true where Progress draws action counts as a bar.
	LiveProgress bool
}

// Plan shows what a request would build.
func (p Pipeline) Plan(ctx context.Context, o options.Plan) (plan.Summary, error) {
	planner, err := plan.NewPlanner(p.Environment, o)
	if err != nil {
		return plan.Summary{}, err
	}
	resolved, err := planner.Resolve(ctx)
	return plan.Summary{Plan: resolved}, err
}

// List shows what can be built.
func (Pipeline) List(_ context.Context, o options.List) (matrix.Listing, error) {
	rules, err := plan.LoadRules(o.Rules)
	if err != nil {
		return matrix.Listing{}, err
	}
	return rules.List(matrix.Request{OS: o.OS, Python: o.Python, TensorFlow: o.TensorFlow})
}

// CPU recommends a CPU target.
func (p Pipeline) CPU(_ context.Context, o options.CPU) (plan.CPURecommendation, error) {
	return plan.RecommendCPU(p.Environment, o.From)
}
