# Passes a report of `abidiff --leaf-changes-only` that has nothing but fields added to structs that may grow.
# A field that is added anywhere but at the end moves others, which the report also lists.

BEGIN { may_grow = "^'struct hantei_([a-z]+_(def|info)|attack|body|event|filter|pose|tally|verdict)[ ']" }
{ report = report $0 "\n" }

/^'/ && $0 ~ may_grow { ++grown; next }
/^$|[Ss]ummary: |^  type size changed|^  [0-9]+ data member insertions?:$|^    '.*', at offset [0-9]+/ {
  if ($0 !~ /[Ss]ummary: .*[1-9][0-9]* (Removed|Changed)/) next
}
{ broken = 1 }

END {
  if (grown && !broken) exit 0
  printf "%s", report
  exit 1
}
