inputs:
  amount: u64
  bps: 0..10000
values:
  fee: amount * bps / 10000
