# Draws the chart in docs/performance.md from a report of hantei-bench.

[["hantei", "Hantei, whole verdict"], ["embree", "Embree, query alone"], ["scalar", "scalar loop"], ["bullet", "Bullet"]]
  as $rows
| def text($x; $y; $words; $more): "<text x='\($x)' y='\($y)' \($more)>\($words)</text>";
"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 900 175' font-family='sans-serif' font-size='13' fill='#222'>",
"<rect width='900' height='175' fill='#fff'/>",
text(10; 22; "A rewound shot: nanoseconds per shot, each panel to its own scale"; "font-weight='bold'"),
($rows | to_entries[] | text(140; 81 + 25 * .key; .value[1]; "text-anchor='end'")),
(.rewind_ns | to_entries | to_entries[] | (150 + 250 * .key) as $x | .value.key as $players | .value.value as $ns
  | text($x; 55; "\($players) players"; ""),
    ($rows | to_entries[] | ($ns[.value[0]] // empty) as $time
      | (190 * $time / ([$ns[]] | max) | round) as $width
      | "<rect x='\($x)' y='\(67 + 25 * .key)' width='\($width)' height='19' fill='\(if .key == 0 then "#c8401e" else "#9aa5b1" end)'/>",
        text($x + $width + 5; 81 + 25 * .key; $time | round; ""))),
"</svg>"
