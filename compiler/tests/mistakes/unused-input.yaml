inputs:
  amount: u64
  bps: 0..10000
  maximum_fee: u64
values:
  fee: ceil(amount * bps / 10000)
