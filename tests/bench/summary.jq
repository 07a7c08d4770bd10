# Two medians, ours first, and our peak memory in KiB, against their targets.
def rounded(parts): . * parts | round / parts;
def judged(met): if met then "met" else "MISSED" end;
(.[1].median / .[0].median) as $ratio |
(.[] | "\(.name): \(.median * 1000 | rounded(10)) ms, the median of \(.runs)"),
"  \($ratio | rounded(100)) times as fast; target at least \($least): \(judged($ratio >= $least))",
if $limit then "  peak memory \($peak / 1024 | rounded(10)) MiB; target under \($limit): \(judged($peak < $limit * 1024))" else empty end
