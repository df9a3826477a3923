#!/usr/bin/env bash
# Tunes on a Slurm cluster: a job array searches the shards, then one job merges their logs and chooses.
#
#   examples/cluster/tune-slurm.sh 8 results --budget=10m examples/tune_matmul.mlir
#
# leaves best.mlir, report.html and the logs in results/. Running it again resumes. The nodes must be of one kind, and
# share this folder. sbatch takes its options from the environment: SBATCH_PARTITION, SBATCH_CONSTRAINT, SBATCH_TIMELIMIT.
#
#SBATCH --job-name=tinytile-tune
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# Slurm runs this script again for each job, with the job's role before the arguments.
role=submit
if [[ ${1-} == search || ${1-} == merge ]]; then
	role=$1
	shift
fi
if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
	echo "usage: $0 SHARDS FOLDER [tune flags] FILE" >&2
	exit 2
fi
shards=$1 folder=$2
tune=("${TINYTILE:-tinytile-interp}" tune "${@:3}")

case $role in
submit)
	"${tune[@]}" --count >/dev/null # A fault in the schedule shows now, and not once for each job.
	mkdir -p "$folder"
	array=$(sbatch --parsable --array="1-$shards" --output="$folder/shard-%a.out" "$0" search "$@")
	# A shard that fails or runs out of time still leaves its trials.
	merge=$(sbatch --parsable --dependency="afterany:${array%%;*}" --output="$folder/merge.out" "$0" merge "$@")
	echo "job ${array%%;*} searches; job ${merge%%;*} then writes $folder/best.mlir"
	;;
search)
	exec "${tune[@]}" --shard="$SLURM_ARRAY_TASK_ID/$shards" --log="$folder/shard-$SLURM_ARRAY_TASK_ID.jsonl" -o /dev/null
	;;
merge)
	logs=("$folder"/shard-*.jsonl)
	exec "${tune[@]}" --log="$folder/all.jsonl" "${logs[@]/#/--log=}" --trials=0 -o "$folder/best.mlir" --report="$folder/report.html"
	;;
esac
