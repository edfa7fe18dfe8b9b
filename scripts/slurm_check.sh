#!/usr/bin/env bash
# Run the quick overlay locally and through a real one-node SLURM, and compare the scores.
#
#   sudo env "PATH=$PWD/.venv/bin:$PATH" scripts/slurm_check.sh [FOLDER] [SNAKEMAKE OPTIONS]
#
# Needs root, the extra `slurm`, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
# The daemons get their own network, host name, mounts and processes. They cannot reach or disturb
# a cluster that this machine belongs to, and they end with the script.
set -euo pipefail

if [[ $$ != 1 ]]; then
    exec unshare --net --uts --mount --pid --fork --kill-child --mount-proc "$0" "$@"
fi

# The first process of a namespace ignores signals unless it traps them.
trap "exit 130" INT TERM

project=$(cd "$(dirname "$0")/.." && pwd)
work=$(realpath "${1:-$(mktemp -d)}")
options=("${@:2}")
mkdir -p "$work"/{etc,state,spool,munge}
chmod 755 "$work"

# The daemons only resolve `localhost` if the machine has an address besides 127.0.0.1.
ip link set lo up
ip address add 127.0.0.2/8 dev lo
hostname localhost

cat >"$work/etc/slurm.conf" <<CONF
ClusterName=pdesift
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$work/munge/socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
MinJobAge=43200
NodeName=localhost CPUs=2 RealMemory=4000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
# With SLURM_CONF alone, `srun` does not find the file inside a job.
mount --bind "$work/etc" /etc/slurm
unset "${!SLURM_@}"

wait_for() {
    for _ in {1..60}; do
        "$@" && return
        sleep 1
    done
    echo "SLURM did not start: see the logs in $work" >&2
    exit 1
}
node_is_idle() { [[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]; }

mungekey --create --force --keyfile "$work/munge/key"
munged --foreground --key-file "$work/munge/key" --socket "$work/munge/socket" \
    --pid-file "$work/munge/pid" --seed-file "$work/munge/seed" &>"$work/munged.log" &
wait_for test -S "$work/munge/socket"
slurmctld -D -c &>"$work/slurmctld.log" &
slurmd -D &>"$work/slurmd.log" &
wait_for node_is_idle

run() {
    snakemake --snakefile "$project/Snakefile" --configfile "$project/workflow/quick.yaml" \
        --directory "$work/$1" "${@:2}" "${options[@]}"
}
run local --cores 2
# This cluster keeps no accounts, so jobs are followed through `squeue`.
run slurm --profile "$project/profiles/slurm" --slurm-no-account --slurm-status-command squeue \
    --slurm-init-seconds-before-status-checks 2

python - "$work" <<'PYTHON'
import sys

import pandas as pd

local, slurm = (
    pd.read_csv(f"{sys.argv[1]}/{name}/data/scores.csv").drop(columns="cpu_seconds")
    for name in ("local", "slurm")
)
pd.testing.assert_frame_equal(local, slurm, check_exact=True)
print(f"All {len(local)} scores are the same locally and through SLURM.")
PYTHON
echo "$(squeue --noheader --states COMPLETED | wc -l) SLURM jobs ran. The files are in $work."
