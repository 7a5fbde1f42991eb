#!/usr/bin/env bash
# usage: auto_table.sh READER SCHEMES TABLE...
# Prints auto_table.h. docs/schemes.md has the form of a table, and auto_table.awk is the READER.
set -euo pipefail
export LC_ALL=C
texts=$(mktemp -d)
trap 'rm -r "$texts"' EXIT

# Transliteration drops a byte-order mark, and makes a no-break space a plain one.
arguments=()
for table in "${@:3}"; do
  text=$texts/${#arguments[@]}
  iconv --from-code=UTF-8 --to-code=ASCII//TRANSLIT "$table" >"$text" 2>/dev/null ||
    { echo "$table: this is not UTF-8, but perhaps UTF-16 or Latin-1; save it as UTF-8" >&2 && exit 1; }
  arguments+=("name=$table" "$text")
done
awk -v schemes="$2" -v first="$3" -f "$1" "${arguments[@]}"
