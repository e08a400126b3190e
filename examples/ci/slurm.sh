#!/usr/bin/env bash
# Runs clcheck as a Slurm array and merges the shards: slurm.sh SHARDS DIR [clcheck's arguments]
# DIR and clcheck must be on a file system that the nodes share. SBATCH_PARTITION, SBATCH_GRES and the like apply.
set -uo pipefail

if [[ ${1:-} == --task ]]; then
    folder=$2
    shift 2
    # With --resume, a task that was requeued goes on where it stopped.
    exec clcheck "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
        --out "$folder/shard-$SLURM_ARRAY_TASK_ID" --resume
fi

shards=${1:?how many shards?}
folder=${2:?which folder?}
shift 2
mkdir -p "$folder" || exit 2
sbatch --wait --job-name=clcheck --array="1-$shards" --output="$folder/task-%a.log" "$0" --task "$folder" "$@"
# A shard that never ran makes its cases Missing, so the report is the gate.
exec clcheck report "$folder"/shard-* --out "$folder/report" --overwrite
