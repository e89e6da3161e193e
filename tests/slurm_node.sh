#!/usr/bin/env bash
# Run a command with a one-node Slurm of its own: `tests/slurm_node.sh FOLDER COMMAND...`.
# It needs root and Debian's slurm-wlm and munge, listens on loopback only, and writes only to FOLDER.
set -euo pipefail
mkdir -p "$1"/{bin,state,spool}
node=$(realpath "$1")
shift

read -r controller_port node_port < <(python3 -c '
import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(each.getsockname()[1] for each in sockets))')
host=$(hostname --short)

export SLURM_CONF=$node/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$node/munge.socket
SlurmUser=root
StateSaveLocation=$node/state
SlurmdSpoolDir=$node/spool
SlurmctldPidFile=$node/slurmctld.pid
SlurmdPidFile=$node/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
KillWait=1
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF

# Snakemake's plugin removes SLURM_CONF inside a job, and srun would then search the network for a controller.
printf '#!/bin/sh\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v srun)" >"$node/bin/srun"
chmod +x "$node/bin/srun"
export PATH=$node/bin:$PATH:/usr/sbin

await() {
    for _ in $(seq 150); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.2
    done
    tail "$node"/*.log >&2
    return 1
}
has_idle_node() { [[ $(sinfo --noheader --format=%t) == idle ]]; }

trap 'scancel --me || true; kill $(jobs -p); wait' EXIT
mungekey --create --force --keyfile="$node/munge.key"
munged --foreground --force --key-file="$node/munge.key" --socket="$node/munge.socket" \
    --pid-file="$node/munged.pid" --seed-file="$node/munged.seed" &>"$node/munged.log" &
await test -S "$node/munge.socket"
slurmctld -D -c &>"$node/slurmctld.log" &
slurmd -D &>"$node/slurmd.log" &
await has_idle_node
"$@"
