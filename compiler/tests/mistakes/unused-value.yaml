inputs:
  amount: u64
  bps: 0..10000
values:
  fee: ceil(amount * bps / 10000)
  net: amount - fee
output: [fee]
