name: Archer
description: Runs a PRD through a chain of coding agents on a new branch, and hands back the branch, a summary and SARIF.
branding:
  icon: target
  color: green

inputs:
  prd-file:
    description: The PRD's path in the checkout.
  prd:
    description: The PRD as text, in place of prd-file.
  pipeline:
    description: The pipeline to run. By default, the one that the config names.
  model:
    description: One model for every step, as provider/model[#variant].
  branch:
    description: The branch to create. By default, a new name under archer/.
  base:
    description: The branch on origin to compare with. By default, the commit that is checked out.
  max-cost:
    description: Stops the run past this many dollars.
  permissions:
    description: What happens to a command that Archer would ask about. One of reject, smart and yolo.
    default: reject
  strict:
    description: Whether an unverified run fails the step too.
    default: "false"
  working-directory:
    description: The checkout's folder.
    default: .

outputs:
  branch:
    description: The local branch with the run's commits. The action does not push it.
    value: ${{ steps.run.outputs.branch }}
  verdict:
    description: One of done, unverified, needs-attention, failed, interrupted and not-started.
    value: ${{ steps.run.outputs.verdict }}
  summary:
    description: The path of SUMMARY.md.
    value: ${{ steps.run.outputs.summary }}
  sarif:
    description: The path of findings.sarif.
    value: ${{ steps.run.outputs.sarif }}
  run-folder:
    description: The path of the run folder, with each step's report.
    value: ${{ steps.run.outputs.run-folder }}

runs:
  using: composite
  steps:
    - name: Build Archer
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        [ -f dist/archer.js ] || node scripts/prepare.mjs
    - name: Install OpenCode if the runner has none
      shell: bash
      run: |
        if [ -z "${ARCHER_OPENCODE:-}" ] && ! command -v opencode; then
          npm install --global --allow-scripts=@opencode/cli @opencode/cli@2
        fi
    - name: Run the PRD
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PRD_FILE: ${{ inputs.prd-file }}
        INPUT_PRD: ${{ inputs.prd }}
        INPUT_PIPELINE: ${{ inputs.pipeline }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_BRANCH: ${{ inputs.branch }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_PERMISSIONS: ${{ inputs.permissions }}
        INPUT_STRICT: ${{ inputs.strict }}
      run: exec node "$GITHUB_ACTION_PATH/scripts/action.mjs"
