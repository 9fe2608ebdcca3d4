inputs:
  amount: u64
  bps: 0..10000
values:
  scaled:
    is: amount * bps
    type: u64
