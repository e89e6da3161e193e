# Give your account and partition with `--default-resources slurm_account=NAME slurm_partition=NAME`.
__use_yte__: true
__definitions__:
  - from subprocess import getoutput

executor: slurm
jobs: 100
local-cores: 2 # for downloads and trivial rules, which stay on the submitting node
retries: 2 # each with twice the memory and time
latency-wait: 60
slurm-init-seconds-before-status-checks: 10
# In `sbatch --wrap` a shell would expand whatever is in a path.
slurm-pass-command-as-script: true
# Without accounting, sacct never learns that a job has ended.
slurm-status-command: ?"squeue" if "accounting_storage/slurmdbd" not in getoutput("scontrol show config") else "sacct"
