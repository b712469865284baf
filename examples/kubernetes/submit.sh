#!/usr/bin/env bash
# Pushes a builder image for each cell of a matrix, and starts a Job for each group in kubectl's
# current namespace. Run it in tfwheel's root directory, on a machine with Dagger, jq and kubectl.
set -euo pipefail

if [ $# -ne 3 ]; then
  echo "usage: $0 MATRIX_FILE IMAGE_REPOSITORY GITHUB_REPOSITORY" >&2
  exit 2
fi
matrix=$1 registry=$2 releases=$3 script_dir=$(dirname "$0")

# Check the token now: the pods need it only after the compile.
token=$(kubectl get secret tfwheel --output 'go-template={{if index .data "github-token"}}present{{end}}')
if [ "$token" != present ]; then
  echo "the Secret tfwheel has no key github-token" >&2
  exit 2
fi

plan=$(dagger call plan-json --matrix "$matrix")
cells=$(jq -c '.groups[].cells[]' <<<"$plan")
while read -r cell <&3; do
  flags=()
  while IFS= read -r argument; do flags+=("$argument"); done < <(jq -r '.args[]' <<<"$cell")
  dagger call builder "${flags[@]}" publish --address "$registry:$(jq -r .cell <<<"$cell")"
done 3<<<"$cells"

openshift=false
if [[ $(kubectl api-versions) == *security.openshift.io/* ]]; then openshift=true; fi
template=$(kubectl create --dry-run=client --output json --filename "$script_dir/job.yaml" | jq --slurp .)
jq --from-file "$script_dir/jobs.jq" --argjson template "$template" --argjson openshift "$openshift" \
  --arg registry "$registry" --arg releases "$releases" --arg run "$(date +%s)" <<<"$plan" |
  kubectl apply --filename -
