# Turns tables for GPU_SCHEME_AUTO, which auto_table.sh has made ASCII, into the C of table.cu. A later
# table only supplies the kinds of call that earlier ones leave out. `schemes` names all that exist,
# and `name` is the path of the table being read.

function refuse(cause) {
  printf "%s:%d: %s\n", name, FNR, cause >"/dev/stderr"
  failed = 1
  exit 1
}

function is_in(word, list) {
  return index(" " list " ", " " word " ") > 0
}

function check_start(kind, bytes) {
  if (bytes !~ /^[0-9]+$/ || length(bytes) > 15)
    refuse("'" bytes "' is no number of bytes; write up to 15 digits and nothing else")
  if (!(kind in file_of) && bytes + 0 != 0)
    refuse("the first row for " kind " must start from 0 bytes")
  if (kind in file_of && bytes + 0 <= last_start[kind])
    refuse("the rows for " kind " must rise, and " bytes " is no more than the one before")
  file_of[kind] = name
  last_start[kind] = bytes + 0
}

# The row's schemes, and then those that it leaves out.
function ranking(    named, constants, i, all, count) {
  for (i = 3; i <= NF; ++i) {
    if (!is_in($i, schemes)) refuse("'" $i "' is no scheme; choose from " schemes)
    if (is_in($i, named)) refuse($i " is named twice")
    named = named " " $i
  }
  count = split(schemes, all, " ")
  for (i = 1; i <= count; ++i) if (!is_in(all[i], named)) named = named " " all[i]
  constants = toupper(named)
  gsub(/ /, ", GPU_SCHEME_", constants)
  return substr(constants, 3)
}

BEGIN {
  RS = "\r\n|\r|\n"
  kinds = "reduce arg_reduce scan segments"
}

{
  sub(/#.*/, "")
  $0 = tolower($0)
}

NF > 0 {
  if (/[^\t -~]/) refuse("this line is not plain text; save the table as UTF-8")
  if (!is_in($1, kinds)) refuse("'" $1 "' is no kind of call; choose from " kinds)
  if (NF < 3) refuse("a row is a kind of call, a number of bytes and one or more schemes")
  if ($1 in file_of && file_of[$1] != name) next
  check_start($1, $2)
  rows = rows sprintf(" {GP_AUTO_%s, %.0f, {%s}},", toupper($1), $2, ranking())
  has_rows[name] = 1
}

END {
  if (failed) exit 1
  if (!(first in has_rows)) {
    printf "%s:1: the table has no rows\n", first >"/dev/stderr"
    exit 1
  }
  print "#pragma once\n#define GP_AUTO_ROWS" rows
}
