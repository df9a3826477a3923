#!/usr/bin/env bash
# Tunes with GNU parallel: the shards are searched side by side, then their logs are merged and one schedule is chosen.
#
#   examples/cluster/tune-parallel.sh 4 results --budget=10m examples/tune_matmul.mlir
#
# leaves best.mlir, report.html and the logs in results/. Running it again resumes. Shards on one machine compile at
# once, and take turns to time. For machines of one kind that share this folder: PARALLEL='--jobs 1 --workdir . -S a,b,c,d'.
set -euo pipefail

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
	echo "usage: $0 SHARDS FOLDER [tune flags] FILE" >&2
	exit 2
fi
shards=$1 folder=$2
tune=("${TINYTILE:-tinytile-interp}" tune "${@:3}")

"${tune[@]}" --count >/dev/null # A fault in the schedule shows now, and not once for each shard.
mkdir -p "$folder"

# Each line is a whole command, so that parallel replaces nothing in the flags. A shard that fails still leaves its trials.
for ((shard = 1; shard <= shards; shard++)); do
	printf '%q ' "${tune[@]}" --shard="$shard/$shards" --log="$folder/shard-$shard.jsonl" -o /dev/null
	echo
done | parallel --line-buffer --tagstring 'shard {#}:' || echo "$? of the $shards shards failed" >&2

logs=("$folder"/shard-*.jsonl)
exec "${tune[@]}" --log="$folder/all.jsonl" "${logs[@]/#/--log=}" --trials=0 -o "$folder/best.mlir" --report="$folder/report.html"
