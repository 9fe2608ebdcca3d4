inputs:
  amount: u64
  bps: 0..10000
values:
  fee: ceil(net * bps / 10000)
  net: amount - fee
