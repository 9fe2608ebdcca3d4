inputs:
  amount: u64
  bps: 0..10000
values:
  both: amount > 0 && bps > 0
  same: amount = bps
  between: 0 < bps < 100
