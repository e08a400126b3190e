#!/usr/bin/env bash
# Runs clcheck as a Slurm array and merges the shards: slurm.sh SHARDS DIR [clcheck's arguments]
#
#     slurm.sh 8 results --icd "$DRIVER" --baseline ci/fails.csv
#
# Record ci/fails.csv with --update-baseline, so that it holds the device's claims and a lost feature fails.
# DIR and clcheck must be on a file system that the nodes share. SBATCH_PARTITION, SBATCH_GRES and the like apply.
set -uo pipefail

if [[ ${1:-} == --task ]]; then
    shard=$2/shard-$SLURM_ARRAY_TASK_ID
    shift 2
    # With --resume, a task that was requeued goes on where it stopped.
    exec clcheck "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --out "$shard" --resume
fi

shards=${1:?how many shards?}
folder=${2:?which folder?}
shift 2
# Each submission has a folder of its own, so the results of an earlier one never stand for it.
mkdir -p "$folder" && run=$(mktemp -d "$folder/run-XXXXXX") && chmod --reference="$folder" "$run" || exit 2
sbatch --wait --job-name=clcheck --array="1-$shards" --output="$run/task-%a.log" "$0" --task "$run" "$@"
# A shard that never ran makes its cases Missing, so the report is the gate.
exec clcheck report "$run"/shard-* --out "$folder/report" --overwrite
