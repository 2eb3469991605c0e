#!/usr/bin/env bash
# Checks the format of infra/, validates it and runs its tests against a mock provider.
# TERRAFORM_PLUGIN_DIR names a folder of providers to use offline.
# Without Terraform or its provider it says so and passes, unless REQUIRE_TERRAFORM is set.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_REGISTRY_DISCOVERY_RETRY=0
# Apart from infra/.terraform, which may be tied to a real deployment's state.
WORK="$ROOT/.tools/terraform-data"

# What .ci/run installs.
PATH="$ROOT/.tools/terraform/bin:$PATH"
[ ! -d "$ROOT/.tools/terraform/plugins" ] || : "${TERRAFORM_PLUGIN_DIR:=$ROOT/.tools/terraform/plugins}"
# Terraform warns at every command about a settings file that is named but absent.
[ -f "${TF_CLI_CONFIG_FILE:-}" ] || unset TF_CLI_CONFIG_FILE

skip() {
  echo "Terraform's validation and tests did not run: $1" >&2
  rm -rf "$WORK"
  [ -z "${REQUIRE_TERRAFORM:-}" ]
  exit
}

initialise() {
  local output
  output=$(terraform init -backend=false -input=false -no-color \
    ${TERRAFORM_PLUGIN_DIR:+"-plugin-dir=$TERRAFORM_PLUGIN_DIR"} 2>&1) && return
  case "$output" in
    *"Failed to query available provider packages"* | *"Failed to install provider"*)
      skip "the Google provider could not be fetched. Set TERRAFORM_PLUGIN_DIR to a folder that holds it, or run .ci/run."
      ;;
    *"Unsupported Terraform Core version"*) skip "they need Terraform 1.11 or newer." ;;
  esac
  echo "$output" >&2
  return 1
}

command -v terraform >/dev/null || skip "terraform is not installed. .ci/run installs it with micromamba."
terraform -chdir="$ROOT/infra" fmt -check -diff -recursive
for module in infra infra/bootstrap; do
  cd "$ROOT/$module"
  export TF_DATA_DIR="$WORK/${module##*/}"
  initialise
  terraform validate
  terraform test
done
