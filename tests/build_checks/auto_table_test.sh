#!/usr/bin/env bash
# usage: auto_table_test.sh SCRIPT READER
# Tables as people save them give the same rows, and malformed ones are refused by line and cause.
set -euo pipefail
script=$PWD/$1
reader=$PWD/$2
cd "$TEST_TMPDIR"

rows_of() {
  printf '%b' "$1" >table.txt
  bash "$script" "$reader" "one two" table.txt 2>&1
}

reads() {
  local expected='{GP_AUTO_SCAN, 0, {GPU_SCHEME_TWO, GPU_SCHEME_ONE}}, {GP_AUTO_SCAN, 8589934592, {GPU_SCHEME_ONE, GPU_SCHEME_TWO}},'
  [[ $(rows_of "$1") == *"ROWS $expected" ]] || { echo "'$1' gives: $(rows_of "$1")" && exit 1; }
}

reads 'scan 0 two one\nscan 8589934592 one two\n'
reads '\xef\xbb\xbfscan 0 two\r\n\r\nscan 8589934592 one\r\n'
reads '# caf\xc3\xa9\rSCAN\t0\tTwo # why\r  scan 08589934592  one'
reads 'scan\xc2\xa00 two\nscan 8589934592 one\n'

# refuses TABLE MESSAGE
refuses() {
  local log
  if log=$(rows_of "$1") || [[ $log != "table.txt:$2"* ]]; then
    echo "'$1' is not refused with '$2': $log"
    exit 1
  fi
}

refuses '' '1: the table has no rows'
refuses '# nothing\n' '1: the table has no rows'
refuses '\xff\xfes\0c\0' ' this is not UTF-8, but perhaps UTF-16'
refuses 's\0c\0a\0n\0 \0' '1: this line is not plain text; save the table as UTF-8'
refuses 'scan 0 one # caf\xe9\n' ' this is not UTF-8'
refuses '\r\nsort 0 one\r\n' "2: 'sort' is no kind of call"
refuses 'scan 0\n' '1: a row is a kind of call, a number'
refuses 'scan 0 three\n' "1: 'three' is no scheme; choose from one two"
refuses 'scan 0 one one\n' '1: one is named twice'
refuses 'scan 0 one\nreduce 5 one\n' '2: the first row for reduce must start from 0'
refuses 'scan 0 one\nscan 9 two\nscan 9 one\n' '3: the rows for scan must rise'
for number in 4mib 1,024 -1 1e6 9999999999999999; do
  refuses "scan 0 one\nscan $number two\n" "2: '$number' is no number of bytes"
done
