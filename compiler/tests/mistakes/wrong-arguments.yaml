inputs:
  amount: u64
  bps: 0..10000
values:
  fee: round(amount * bps / 10000, 2)
