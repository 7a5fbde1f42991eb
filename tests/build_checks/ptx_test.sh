#!/usr/bin/env bash
# usage: ptx_test.sh LAST_BLOCK.ptx SECOND_LAUNCH.ptx COOPERATIVE.ptx OLDEST.ptx
# What the simulator cannot see: memory ordering, and which code a build contains.
set -euo pipefail
last_block=$1 second_launch=$2 cooperative=$3 oldest=$4

has() { grep -qE "$2" "$1" || { echo "$1 lacks $2" && exit 1; }; }
lacks() { ! grep -qE "$2" "$1" || { echo "$1 has $2" && exit 1; }; }

counter='atom\.acq_rel\.gpu\.global\.inc'
second_kernel='\.entry .*second_launch'
grid_sync='%envreg'

# In every kernel, the counter's increment both releases and acquires.
[[ $(grep -cE "$counter" "$last_block") -eq $(grep -c '\.entry' "$last_block") ]]
has "$last_block" "$counter"
has "$oldest" "$counter"

# Slots are atomic words, and inputs move 16 bytes at a time.
has "$last_block" 'st\.relaxed\.gpu\.global\.u64'
has "$last_block" 'ld\.relaxed\.gpu\.global\.u64'
has "$last_block" 'ld\.global\.L1::no_allocate\.v4'

# A one-scheme build holds no other scheme's code.
has "$second_launch" "$second_kernel"
has "$cooperative" "$grid_sync"
lacks "$last_block" "$second_kernel|$grid_sync"
lacks "$second_launch" "$counter|$grid_sync"
lacks "$cooperative" "$counter|$second_kernel"

# Hopper's instructions stay behind the architecture check.
has "$last_block" 'griddepcontrol\.wait'
has "$last_block" 'cp\.async\.bulk\.prefetch'
lacks "$oldest" 'griddepcontrol|cp\.async|min\.NaN'
