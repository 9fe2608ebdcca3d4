inputs:
  start: u64
  end: u64
functions:
  per_second(total, from, to): floor(total / (to - from))
values:
  rate: per_second(1000, start, end)
