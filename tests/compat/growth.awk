# Passes a report of `abidiff --leaf-changes-only` that has nothing but fields added to structs that may grow, and
# fields that took the place of reserved bytes. A field that is added anywhere else moves others, which the report
# also lists.

BEGIN { may_grow = "^'struct hantei_([a-z]+_(def|info)|attack|body|bounds|event|filter|launch|pose|tally|verdict)[ ']" }
{ report = report $0 "\n" }

/^'struct / { ++changed; can_grow = $0 ~ may_grow; in_reserved = 0; next }
/^  type size changed/ && can_grow || /^  type size hasn't changed/ { next }
/^    type 'uint8_t\[[0-9]+\]' of 'hantei_[a-z_]+::reserved' changed:$/ { in_reserved = 1; next }
in_reserved && /^      |^    and offset changed/ { next }
{ in_reserved = 0 }
/^$|[Ss]ummary: |^  there are data member changes:$|^  [0-9]+ data member insertions?:$|^    '.*', at offset [0-9]+/ {
  if ($0 !~ /[Ss]ummary: .*[1-9][0-9]* (Removed|Changed)/) next
}
{ broken = 1 }

END {
  if (changed && !broken) exit 0
  printf "%s", report
  exit 1
}
