#!/usr/bin/env bash
# usage: ptx_test.sh SCHEME PTX...
# What the simulator cannot see: the memory ordering in each kernel of a build with one scheme.
set -euo pipefail
scheme=$1
failed=0

# A line for each kernel: its name, then its barriers, fences, atomics and global accesses in order.
kernels=$(awk '
  /\.entry/ { printf "\n%s:", $NF }
  /%envreg/ { printf " envreg" }
  {
    for (i = 1; i <= NF; ++i) {
      if ($i !~ /^((ld|st|atom|red)\..*(global|gpu)|bar\.|barrier|mbarrier|fence|cp\.async|griddep)/) continue
      sub(/;/, "", $i)
      printf " %s", $i
    }
  }' "${@:2}")

# check has|lacks NAME INSTRUCTIONS WHY: of every kernel whose name matches, and there must be one.
check() {
  local chosen wrong
  chosen=$(grep -E "^[^ ]*($2)" <<<"$kernels") || { echo "no kernel is named $2" && failed=1; }
  if [[ $1 == has ]]; then wrong=$(grep -vE "$3" <<<"$chosen" || :); else wrong=$(grep -E "$3" <<<"$chosen" || :); fi
  [[ -z $wrong ]] || { cut -d' ' -f1 <<<"$wrong" && echo "  must hold that $4" && failed=1; }
}

reduce='[0-9]reduce_kernel'
scans='staged_scan_kernel|(segmented|keyed)_kernel.*Lb1EEEv'
marked='select_kernel|runs_kernel|keyed_kernel'
staged="staged_scan_kernel|segmented_kernel|$marked"
unmarked='staged_scan_kernel|segmented_kernel|held_scan_kernel|axes_kernel|[0-9]rows_kernel'
tiled="$unmarked|$marked"
overlapping="$reduce|$tiled|exact_sum_kernel"
fused="[0-9]fused_$scheme"
with_scheme="$overlapping|$fused"
post=' st\.relaxed\.gpu\.global(\.v2)?\.u64'
peek=' ld\.relaxed\.gpu\.global(\.v2)?\.u64'

check has "$overlapping|short_reduce_kernel|dense_rows_kernel|exact_finish_kernel" ': griddepcontrol\.wait' "it waits for the previous kernel before all else"
check has "reduce_kernel|exact_sum_kernel|held_scan_kernel" ' ld\.global\.v4' "inputs move 16 bytes at a time"
check has "$reduce|$unmarked|$fused" "$post" "slots are posted as atomic words"
check has "$unmarked" "$peek" "the lookback reads atomic words"
check has "$marked" ' st\.relaxed\.gpu\.global\.v2\.u64' "words are posted in pairs"
check has "$marked" ' ld\.relaxed\.gpu\.global\.v2\.u64' "words are read in pairs"
check has exact_finish_kernel "$peek" "partials are read as atomic words"

# The simulator has stand-ins for these two instructions, so it would not see them swapped.
if ! grep -q 'min\.NaN' "${@:2}" || grep -q 'max\.NaN' "${@:2}"; then
  echo "the samples take minima of floats and no maxima, so they must have min.NaN alone" && failed=1
fi

own_shared=cta
! grep -q 'release 12\.[4-7],' "$2" || own_shared=cluster # as GP_OWN_SHARED
fence=' fence\.proxy\.async\.shared::cta'
check has "$staged" " mbarrier\.init[^ ]*$fence" "the copy engine sees its barrier initialized"
check has "$scans" "$fence bar\.sync.* cp\.async\.bulk\.global" "the copy engine sees the outputs"
check has "segmented_kernel.*Lb0EEEv|$marked" "(.*$fence){2}" "a tile is fenced before the next overwrites it"
check has "$staged" " cp\.async\.bulk\.shared::$own_shared.* mbarrier\.try_wait" "bulk loads are awaited"
check has "$scans" ' cp\.async\.bulk\.wait_group\.read' "shared memory outlasts the bulk store"
check has "$staged|held_scan_kernel" ' cp\.async\.bulk\.prefetch' "tiles are prefetched"
check has 'axes_kernel|dense_rows_kernel' ' cp\.async\.cg.* cp\.async\.wait_all bar\.sync' "copies are awaited before a tile is shared"

meeting=' red\.release\.gpu\.global\.add\.u32 ld\.acquire\.gpu\.global\.u32'
check has barrier_sample " bar\.sync$meeting bar\.sync" "the grid barrier releases and acquires"
check has all_reduce_sample " bar\.sync.* st\.global[^ ]*$meeting bar\.warp\.sync ld\.global.* bar\.sync" \
  "the all-reduce releases its partial and acquires the others"

# Each scheme's own code, and no other's.
declare -A code_of=(
  [last_block]=' bar\.warp\.sync atom\.acq_rel\.gpu\.global\.inc\.u32 bar\.warp\.sync'
  [second_launch]=' griddepcontrol\.launch_dependents'
  [cooperative]=' envreg.* barrier\.sync'
  [mailbox]=' atom\.global\.inc\.u32'
)
[[ -v code_of[$scheme] ]] || { echo "add what $scheme compiles to in $0" && exit 1; }
for other in "${!code_of[@]}"; do
  if [[ $other == "$scheme" ]]; then
    check has "$with_scheme" "${code_of[$other]}" "it finishes as $other does"
  elif [[ $other == last_block ]]; then
    check lacks "$reduce|exact_sum_kernel|$fused" "${code_of[$other]}" "it has no code of $other"
  elif [[ $other == mailbox ]]; then # a reduction's groups of parts count their starts too
    check lacks "$tiled|exact_sum_kernel|$fused" "${code_of[$other]}" "it has no code of $other"
  else
    check lacks "$with_scheme" "${code_of[$other]}" "it has no code of $other"
  fi
done
check has "$tiled" "${code_of[last_block]}" "numbered states can be cleared when the numbers run out"

if [[ $scheme == second_launch ]]; then
  for job in fused clear; do
    check has "second_launch_${job}_kernel" ': griddepcontrol\.wait' "it waits for the first kernel"
  done
  check has "$reduce|second_launch_fused_kernel" "$peek" "partials are read as atomic words"
else
  check lacks . 'second_launch_[a-z]*_kernel' "only second_launch has a second kernel"
  check has "$reduce|exact_sum_kernel|$fused" "$peek" "partials are read as atomic words"
fi
exit $failed
