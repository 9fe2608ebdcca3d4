inputs:
  amount: u64
  bps: 0..10000
values:
  huge: 2 ^ amount
  rate: bps
