inputs:
  count: u64
values:
  total: sum(n for n in 1..count)
