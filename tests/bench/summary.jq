# Two results of hyperfine, ours first, and our peak memory in KiB, against their targets.
def tenths: . * 10 | round / 10;
def judged(met): if met then "met" else "MISSED" end;
(.results[1].median / .results[0].median) as $ratio |
(.results[] | "\(.command): \(.median * 1000 | tenths) ms, the median of \(.times | length)"),
"  ratio \($ratio | tenths); target at least 25: \(judged($ratio >= 25))",
"  peak memory \($peak / 1024 | tenths) MiB; target under \($limit): \(judged($peak < $limit * 1024))"
